// Loaded before the command, and in each of its threads. It moves the clock, and sends connections
// for the ports that stored data names to the ports on which the stand-ins listen today.
const { Socket } = require('node:net');

const { aheadMs, ports } = JSON.parse(process.env.TEST_STAGE);

const realNow = Date.now;
Date.now = () => realNow() + aheadMs;
globalThis.Date = new Proxy(Date, {
  construct: (real, args, target) =>
    Reflect.construct(real, args.length > 0 ? args : [Date.now()], target),
});

// oxlint-disable-next-line typescript/unbound-method -- it is applied to a socket below
const { connect } = Socket.prototype;
Socket.prototype.connect = function (...args) {
  // `net.connect` passes its arguments on as one array.
  const [options] = args.flat();
  if (ports[options?.port]) options.port = ports[options.port];
  return connect.apply(this, args);
};
