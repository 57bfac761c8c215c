"""Time the page's bots in Chromium: from asking the worker until its answer is back.

PYTHONPATH=tests python docs/scripts/answer_time.py
"""

import statistics
import tempfile
from pathlib import Path

from support.browser import chromium, until

import senet
from senet._views.page import game_page

# Plays the person's side with the rear piece, and listens in on the worker.
GAME = """
const root = document.querySelector("main").shadowRoot.querySelector(".senet"), times = [];
const post = Worker.prototype.postMessage;
Worker.prototype.postMessage = function (request) {
  const began = performance.now();
  const note = ({ data }) => data.id === request.id && times.push(performance.now() - began);
  if (request.task === "choose") this.addEventListener("message", note);
  post.call(this, request);
};
await new Promise((done) => setTimeout(done, 1500)); // a first look at the board
while (root.dataset.phase !== "over" && times.length < 40) {
  const house = root.querySelector(".glow")?.dataset.from;
  root.querySelector(house ? `[data-area="${house}"]` : "[data-do=primary]").click();
  await new Promise((done) => setTimeout(done, 10));
}
return times;
"""

with tempfile.TemporaryDirectory() as folder, chromium(folder) as driver:
    (page := Path(folder, "senet.html")).write_text(game_page(senet.Rules()), encoding="utf-8")
    driver.set_script_timeout(300)
    # With no animation, which a machine without a GPU draws on the bots' processor.
    calm = {"features": [{"name": "prefers-reduced-motion", "value": "reduce"}]}
    driver.execute_cdp_cmd("Emulation.setEmulatedMedia", calm)
    for rules, level in (("standard", "expert"), ("bell", "expert"), ("bell", "hard")):
        driver.get("about:blank")
        driver.get(f"{page.as_uri()}#rules={rules}&opponent={level}&seed=1&pace=0")
        until(lambda: driver.execute_script("return Boolean(window.senet)"))
        times = driver.execute_script(GAME)
        middle, worst = statistics.median(times), max(times)
        print(f"{rules}, {level}: median {middle:.0f} ms, worst {worst:.0f} ms of {len(times)}")
