import { reportFailure } from './output/failure.ts';
import { ignoreClosedPipes } from './output/print.ts';
import { program } from './program.ts';

ignoreClosedPipes();
try {
  await program.parseAsync();
} catch (error) {
  // A start that failed halfway may have left sockets open, which would keep the process alive.
  process.exit(await reportFailure(program, error));
}
