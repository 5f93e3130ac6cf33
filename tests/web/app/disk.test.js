import assert from "node:assert/strict";
import { test } from "node:test";
import { launch, open } from "../browser.js";

test("the viewer's page, opened from disk, says what to do in place of its bar", async (context) => {
  const browser = await launch(["--disable-gpu"]);
  context.after(() => browser.close());
  // No module loads from disk, so the source does just what the built page does.
  const { page } = await open(browser, new URL("../../../assets/web/app/index.html", import.meta.url).href);
  assert.match(await page.getByRole("alert").innerText(), /can't run from disk.*web server/);
  assert(await page.locator("progress").isHidden());
});
