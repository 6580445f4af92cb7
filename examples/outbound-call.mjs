// Calls another agent as a hosted agent, and prints the reply.
//
//   handfast agent add support
//   handfast peer add http://127.0.0.1:9000 --agent support
//   handfast api-key create --role agent --agent support
//   AGENT_URL=http://127.0.0.1:8080/id/support/ AGENT_KEY=... \
//     node examples/outbound-call.mjs http://127.0.0.1:9000 'Hello'
import { createCaller } from 'handfast';

const [peer, text] = process.argv.slice(2);
const agent = createCaller({ baseUrl: process.env.AGENT_URL, key: process.env.AGENT_KEY });
const { response, denial, task } = await agent.send(peer, text);

if (response) console.log(response.text);
else if (denial) console.error(denial.reason);
else console.error(`The task ${task.id} asks for more input.`);
process.exitCode = response ? 0 : 1;
