// A worker. It listens on no port, so it can run behind NAT.
//
//   handfast agent add counter --worker
//   handfast api-key create --role worker --agent counter
//   GATEWAY=http://127.0.0.1:8080 WORKER_KEY=... node worker.mjs
import { runWorker } from 'handfast';

const { GATEWAY: gateway, WORKER_KEY: key } = process.env;

await runWorker({ gateway, key }, async ({ body }, { caller, progress }) => {
  await progress('Counting.');
  return `${caller} sent ${body.text.split(/\s+/).length} words.`;
});
