// What the page's tests share: scratch repositories, their reports, and the system's browsers.
// WILLRUN is the binary. CHROMIUM and FIREFOX are the browsers, if they are not `chromium` and `firefox-esr` on PATH.
// BROWSERS=chromium or BROWSERS=firefox leaves the other out.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { after, afterEach, before, beforeEach, describe } from "node:test";
import { pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";

/** @import {Browser, Page} from "puppeteer-core" */

const binary = resolve(process.env.WILLRUN ?? "build/release/willrun");
const scratch = mkdtempSync(join(tmpdir(), "willrun-page-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

/** A git repository that lasts as long as the test file. */
export class Repository {
  /** @param {string} [template] A folder to start from. */
  constructor(template) {
    this.folder = mkdtempSync(join(scratch, "repository-"));
    if (template) cpSync(template, this.folder, { recursive: true, verbatimSymlinks: true });
    this.run("git", ["init", "--quiet", "--initial-branch=main"]);
  }

  /** @type {(program: string, words: string[], input?: string) => string} */
  run = (program, words, input) =>
    execFileSync(program, words, { cwd: this.folder, encoding: "utf8", input, maxBuffer: Infinity });

  /** @param {string[]} words */
  willrun(...words) {
    return this.run(binary, words);
  }

  /** @param {Record<string, string>} files Texts by path. */
  write(files) {
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(this.folder, path)), { recursive: true });
      writeFileSync(join(this.folder, path), text);
    }
    return this;
  }

  commit(subject = "change") {
    this.run("git", ["add", "--all"]);
    this.run("git", ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "commit", "--quiet", "--message", subject]);
    return this;
  }

  /**
   * Writes the report, and gives its address.
   * @param {string[]} words
   */
  report(...words) {
    const file = join(mkdtempSync(join(scratch, "report-")), "audit.html");
    this.willrun("report", "-o", file, "--as-of=2026-04-12", ...words);
    return pathToFileURL(file).href;
  }
}

/** @param {string} program */
const onPath = (program) => execFileSync("sh", ["-c", 'command -v "$0"', program], { encoding: "utf8" }).trim();

// Puppeteer's defaults turn off most updates, telemetry and background requests. These settings add the rest, and let
// neither browser look up a host.
/** @type {Record<string, () => Promise<Browser>>} */
export const launchers = {
  chromium: () => puppeteer.launch({
    executablePath: process.env.CHROMIUM ?? onPath("chromium"),
    pipe: true,
    args: [
      "--disable-gpu", "--disable-quic", "--disable-component-update", "--disable-domain-reliability", "--no-pings",
      "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND", ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
    ],
  }),
  firefox: () => puppeteer.launch({
    browser: "firefox",
    executablePath: process.env.FIREFOX ?? onPath("firefox-esr"),
    timeout: 120_000,
    extraPrefsFirefox: {
      "app.normandy.enabled": false,
      "app.update.auto": false,
      "browser.region.network.url": "",
      "dom.push.connection.enabled": false,
      "extensions.systemAddon.update.enabled": false,
      "network.captive-portal-service.enabled": false,
      "network.connectivity-service.enabled": false,
      "network.dns.disabled": true,
      "network.proxy.type": 0,
      "network.trr.mode": 5,
      "toolkit.telemetry.enabled": false,
      "toolkit.telemetry.unified": false,
    },
  }),
};

/** A browser's tab, which is new for each test. */
export class Tab {
  /** @type {Page} */
  page = /** @type {never} */ (undefined);

  /** @param {string} browser */
  constructor(browser) {
    this.browser = browser;
  }

  /**
   * Loads a report afresh, as a link from elsewhere would.
   * @param {string} address
   */
  async open(address) {
    if (this.page.url() !== "about:blank") await this.page.goto("about:blank");
    await this.page.goto(address);
  }

  /**
   * The text of each match that is shown, with its white space collapsed.
   * @param {string} selector
   */
  texts(selector) {
    return this.page.$$eval(selector, (elements) => elements.filter((element) => element.checkVisibility()).map((element) =>
      (element instanceof HTMLElement ? element.innerText : element.textContent ?? "").replace(/\s+/g, " ").trim()));
  }

  /**
   * Types over what a field holds.
   * @param {string} label
   * @param {string} text
   */
  async type(label, text) {
    await this.page.$eval(`input[aria-label="${label}"]`, (field) => {
      field.focus();
      field.select();
    });
    await (text ? this.page.keyboard.type(text) : this.page.keyboard.press("Backspace"));
  }

  /** @type {(label: string, value: string) => Promise<unknown>} */
  choose = (label, value) => this.page.select(`select[aria-label="${label}"]`, value);

  /** @param {string} label */
  valueOf(label) {
    return this.page.$eval(`[aria-label="${label}"]`, (field) => /** @type {HTMLInputElement} */ (field).value);
  }

  /**
   * Does something that changes the address, and waits until the page has followed it.
   * @param {() => Promise<unknown>} action
   */
  async navigate(action) {
    const change = await this.page.evaluateHandle(() => ({
      done: new Promise((settle) => addEventListener("hashchange", () => settle(true), { once: true })),
    }));
    await action();
    await change.evaluate(({ done }) => done);
  }

  /** @param {string} selector A link's. */
  follow(selector) {
    return this.navigate(() => this.page.click(selector));
  }

  back() {
    return this.navigate(() => this.page.evaluate(() => history.back()));
  }
}

/**
 * Declares the same tests for each browser. A test fails if the page logs anything, throws, or asks for a resource.
 * @param {string} title
 * @param {(tab: Tab) => void} declare
 */
export function inEachBrowser(title, declare) {
  for (const name of process.env.BROWSERS?.split(",") ?? Object.keys(launchers)) {
    describe(`${title}, in ${name}`, () => {
      const tab = new Tab(name);
      /** @type {Browser} */
      let browser;
      /** @type {string[]} */
      let complaints;

      before(async () => {
        browser = await launchers[name]();
      });
      after(() => browser?.close());
      beforeEach(async () => {
        complaints = [];
        tab.page = await browser.newPage();
        await tab.page.setViewport({ width: 1280, height: 800 });
        tab.page.on("console", (message) => complaints.push(message.text()));
        tab.page.on("pageerror", (error) => complaints.push(String(error)));
        tab.page.on("request", (request) => {
          // Firefox draws the marker of a `details` with a font of its own.
          const isOwn = request.isNavigationRequest() || request.url().startsWith("data:font/");
          if (!isOwn) complaints.push(`asked for ${request.url()}`);
        });
      });
      afterEach(async () => {
        await tab.page.close();
        assert.deepEqual(complaints, []);
      });
      declare(tab);
    });
  }
}
