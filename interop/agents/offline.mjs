// Preloaded into each agent. One with no model has nobody to call, so any attempt ends it.
import { Socket } from 'node:net';

Socket.prototype.connect = (...target) => {
  console.error('The agent tried to connect to', target[0]);
  process.exit(1);
};
