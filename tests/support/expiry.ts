/**
 * Sets a scene whose terms expire as soon as they can. It starts again with more time if they
 * expire before the scene is set, as on a busy machine.
 */
export async function expiringSoon<Scene>(setScene: (expiresAt: string) => Promise<Scene>) {
  for (let lifetimeMs = 3_000; ; lifetimeMs *= 2) {
    const expiry = Date.now() + lifetimeMs;
    try {
      return { ...(await setScene(new Date(expiry).toISOString())), expiry };
    } catch (error) {
      if (Date.now() < expiry || lifetimeMs > 20_000) throw error;
    }
  }
}
