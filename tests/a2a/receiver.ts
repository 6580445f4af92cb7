import { json } from 'node:stream/consumers';
import { listen } from '../support/listener.ts';

/** A push receiver. `answer` is given the number of posts before this one. */
export async function startReceiver(
  answer: (count: number) => [number, Record<string, string>?] = () => [200],
) {
  const posts: { headers: Record<string, unknown>; body: any }[] = [];
  const server = await listen((request, response) => {
    void json(request).then((body) => {
      response.writeHead(...answer(posts.length)).end();
      posts.push({ headers: request.headers, body });
    });
  });
  return { ...server, posts };
}
