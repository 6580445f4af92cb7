export { openApiDocument } from './openapi.ts';
export * from './routes.ts';
