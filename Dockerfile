FROM node:24-slim AS build
WORKDIR /app
COPY . .
RUN npm ci --ignore-scripts \
  && npm run build \
  && npm prune --omit=dev --ignore-scripts \
  && rm -rf node_modules/@handfast

FROM node:24-slim
ENV NODE_ENV=production
WORKDIR /app
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/dist dist
COPY --from=build /app/bin bin
COPY --from=build /app/package.json /app/LICENSE ./
RUN chmod +x bin/handfast.js && ln -s /app/bin/handfast.js /usr/local/bin/handfast
# The image's `node` user, by number so that Kubernetes can tell that it is not root.
USER 1000:1000
EXPOSE 8080 8081 9464
ENTRYPOINT ["handfast"]
CMD ["serve", "all"]
