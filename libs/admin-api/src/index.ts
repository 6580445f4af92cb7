export { openApiDocument } from './openapi.ts';
export * from './route.ts';
export { ROUTES } from './routes/index.ts';
export { asyncApiDocument } from './asyncapi.ts';
