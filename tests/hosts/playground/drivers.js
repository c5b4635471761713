// Firefox and WebKit as a system installs them, behind the few actions that the main flows need. Playwright drives
// only its own builds of these.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { folderWith } from "../../package/support.js";
import { FIREFOX, WEBKIT_DRIVER, XVFB } from "../support.js";
import { PATIENCE_MS, until } from "./until.js";

export async function startFirefox(t) {
  const { launch } = await import("puppeteer-core");
  const browser = await launch({
    browser: "firefox",
    executablePath: FIREFOX,
    timeout: PATIENCE_MS,
    defaultViewport: { width: 1360, height: 820 },
  });
  t.after(() => browser.close());
  const page = await browser.newPage();
  page.setDefaultTimeout(PATIENCE_MS);
  return {
    go: (url) => page.goto(url),
    reload: () => page.reload(),
    evaluate: (work, ...args) => page.evaluate(work, ...args),
    click: async (xpath) => (await page.$(`::-p-xpath(${xpath})`)).click(),
    type: (text) => page.keyboard.type(text),
    upload: async (selector, paths) => (await page.$(selector)).uploadFile(...paths),
  };
}

export async function startWebKit(t) {
  const { Builder, By } = await import("selenium-webdriver");
  const { findFreePort } = await import("selenium-webdriver/net/portprober.js");
  const programs = [];
  let driver;
  t.after(async () => {
    await driver?.quit().catch(() => {});
    for (const program of programs.reverse()) program.kill();
  });

  programs.push(
    spawn(XVFB, ["-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1400x900x24"], {
      stdio: ["ignore", "pipe", "ignore"],
    }),
  );
  const display = String(await once(programs[0].stdout, "data")).trim();
  const port = await findFreePort("127.0.0.1");
  const env = {
    PATH: process.env.PATH,
    HOME: folderWith(t),
    DISPLAY: `:${display}`,
    WEBKIT_DISABLE_COMPOSITING_MODE: "1",
  };
  programs.push(spawn(WEBKIT_DRIVER, ["--host=127.0.0.1", `--port=${port}`], { env, stdio: "ignore" }));
  const server = `http://127.0.0.1:${port}`;
  await until("WebKit's driver", async () => (await fetch(`${server}/status`)).ok);
  driver = await new Builder().usingServer(server).withCapabilities({ browserName: "MiniBrowser" }).build();
  await driver.manage().window().setRect({ width: 1360, height: 880 });
  return {
    go: (url) => driver.get(url),
    reload: () => driver.navigate().refresh(),
    evaluate: (work, ...args) => driver.executeScript(work, ...args),
    click: (xpath) => driver.findElement(By.xpath(xpath)).click(),
    type: (text) => driver.actions().sendKeys(text).perform(),
    upload: (selector, paths) => driver.findElement(By.css(selector)).sendKeys(paths.join("\n")),
  };
}
