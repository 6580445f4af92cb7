// Compiles each schema made after it to a function, on its first use.
import 'zod/compile';

// In the bundle, a static import would make its schemas before the line above had run.
const { takeOrders } = await import('./serving.ts');
await takeOrders();
// In a thread this ends the thread alone.
process.exit();
