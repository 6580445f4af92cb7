import axe from 'axe-core';
import type { Browser } from 'playwright-core';
import { expect } from 'vitest';

export type Visit = Awaited<ReturnType<typeof startVisit>>;

/** What to fulfil a route with. */
export const OUTAGE = {
  status: 503,
  json: { error: { code: 'unavailable', message: 'The policy service is not answering.' } },
};

/** One tab, which notes each breach of the CSP, uncaught error and request to another origin. */
export async function startVisit(browser: Browser, origins: string[]) {
  const context = await browser.newContext({ reducedMotion: 'reduce' });
  context.setDefaultTimeout(20_000);
  const faults: string[] = [];
  await context.exposeFunction('noteFault', (fault: string) => faults.push(fault));
  await context.addInitScript(
    `addEventListener('securitypolicyviolation', (event) => noteFault('CSP: ' + event.violatedDirective))`,
  );
  context.on('weberror', (error) => faults.push(error.error().message));
  context.on('request', (request) => {
    if (!origins.includes(new URL(request.url()).origin)) faults.push(request.url());
  });

  const unanswered = new Set<unknown>();
  context.on('request', (request) => request.resourceType() === 'fetch' && unanswered.add(request));
  context.on('requestfinished', (request) => unanswered.delete(request));
  context.on('requestfailed', (request) => unanswered.delete(request));

  const page = await context.newPage();
  page.on('domcontentloaded', () => unanswered.clear());
  const dialog = page.getByRole('dialog');
  const button = (name: string) => page.getByRole('button', { name, exact: true });

  /** What axe finds serious or critical. */
  async function barriers() {
    if (!(await page.evaluate(`'axe' in window`))) await page.evaluate(axe.source);
    const { violations } = await page.evaluate<axe.AxeResults>(
      `axe.run({ resultTypes: ['violations'], preload: false })`,
    );
    return violations
      .filter(({ impact }) => impact === 'serious' || impact === 'critical')
      .flatMap(({ id, nodes }) =>
        nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`),
      );
  }

  /** An answer may lead to more questions, so nothing must be asked for two frames on end. */
  async function settled() {
    await page.locator('main').first().waitFor();
    do {
      await expect.poll(() => unanswered.size, { interval: 20, timeout: 20_000 }).toBe(0);
      await page.evaluate(
        `new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(done))))`,
      );
    } while (unanswered.size > 0);
  }

  async function namesOf(role: 'button' | 'link') {
    await settled();
    return page.locator('main').getByRole(role).allInnerTexts();
  }

  const judged = new Set<string>();
  const sees = (text: string | RegExp) =>
    page.getByText(text).locator('visible=true').first().waitFor();

  return {
    page,
    sees,
    settled,
    offers: () => namesOf('button'),
    links: () => namesOf('link'),

    /** Goes to a path of the console, without loading it again if it is loaded. */
    async go(path: string) {
      const url = `${origins[0]}/console${path}`;
      if (page.url().startsWith(`${origins[0]}/console/`))
        await page.evaluate(`history.pushState(null, '', ${JSON.stringify(url)})`);
      else await page.goto(url);
      await settled();
    },

    /** For looking at a page, in the folder that SHOTS names. */
    async shot(name: string) {
      if (!process.env.SHOTS) return;
      await page.setViewportSize({ width: 1440, height: 900 });
      await settled();
      await page.screenshot({ path: `${process.env.SHOTS}/${name}.png`, fullPage: true });
    },

    barriers,
    dialog,
    faults,
    assertNoFaults: () => expect(faults.splice(0)).toEqual([]),
    press: (name: string) => button(name).click(),
    confirm: (name: string) => dialog.getByRole('button', { name, exact: true }).click(),
    follow: (name: string | RegExp) => page.getByRole('link', { name }).first().click(),
    open: (section: string) => page.getByRole('navigation').getByText(section).click(),
    fill: (label: string, text: string) =>
      page.getByLabel(label, { exact: true }).and(page.locator('input, textarea')).fill(text),
    copied: (name: string) =>
      page.getByRole('group', { name, exact: true }).locator('pre').innerText(),

    /** Waits for the text. Axe is slow, so it judges each page once, and once with a dialog open. */
    async shows(text: string | RegExp) {
      await sees(text);
      await page.locator('[aria-busy="true"]').first().waitFor({ state: 'detached' });
      const view = `${new URL(page.url()).pathname} ${await dialog.count()}`;
      if (!judged.has(view)) expect.soft(await barriers(), page.url()).toEqual([]);
      judged.add(view);
      expect(await page.locator('#planted').count()).toBe(0);
    },
  };
}
