import axe from 'axe-core';
import type { Browser } from 'playwright-core';
import { expect } from 'vitest';

export type Visit = Awaited<ReturnType<typeof startVisit>>;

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

  const page = await context.newPage();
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

  return {
    page,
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

    /** Waits for the text, and then has axe judge the page that shows it. */
    async shows(text: string | RegExp) {
      await page.getByText(text).locator('visible=true').first().waitFor();
      await page.locator('[aria-busy="true"]').first().waitFor({ state: 'detached' });
      expect.soft(await barriers(), page.url()).toEqual([]);
      expect(await page.locator('#planted').count()).toBe(0);
    },
  };
}
