// The widget's browser half: it draws the model's `_view` and reports clicks. Python decides.

function tumble(picture) {
  if (calm.matches) return;
  picture.querySelectorAll(".stick").forEach((stick, index) => {
    const spin = index % 2 ? 1 : -1;
    const frames = [0, 1, 2, 3, 4].map((step) => ({
      translate: `0 ${-34 * Math.sin((step / 4) * Math.PI)}px`,
      rotate: `${spin * 45 * (4 - step)}deg`,
      scale: `${step % 2 ? 0.15 : 1} 1`,
    }));
    stick.animate(frames, { duration: 300 + 35 * index, easing: "ease-out" });
  });
  const roll = [{ translate: "-30px -30px", rotate: "-360deg" }, { translate: "0 0", rotate: "0deg" }];
  picture.querySelector(".die")?.animate(roll, { duration: 400, easing: "ease-out" });
  const appear = [{ scale: 0 }, { scale: 0, offset: 0.6 }, { scale: 1.15, offset: 0.85 }, { scale: 1 }];
  picture.querySelector(".roll").animate(appear, 420);
}

class Table {
  // Tells this copy of the widget from others of the same board.
  id = Math.random();

  constructor(model, host, signal) {
    const { css, markup } = model.get("_page");
    this.model = model;
    this.root = mount(host, css, markup);
    this.areas = new Map(Object.keys(this.view.areas).map((name) => [name, this.makeArea(name)]));
    this.listen();

    const watch = (event, handler) => {
      model.on(event, handler);
      signal.addEventListener("abort", () => model.off(event, handler));
    };
    watch("change:theme", followTheme(this.root, () => model.get("theme"), signal));
    watch("change:_table", () => this.fillPanels());
    watch("change:_view", () => this.draw(true));
    watch("msg:custom", (reply) => reply.for === this.id && this.receive(reply));
    for (const box of this.all("[data-switch]")) {
      const name = box.dataset.switch;
      box.checked = model.get(name);
      watch(`change:${name}`, () => (box.checked = model.get(name)));
      box.onchange = () => {
        model.set(name, box.checked);
        model.save_changes();
      };
    }
    signal.addEventListener("abort", () => clearTimeout(this.timer));
    this.fillPanels();
    this.draw(false);
  }

  get view() {
    return this.model.get("_view");
  }

  // Whether the person may pass though a piece can move.
  get isPassOnOffer() {
    return this.view.phase === "move" && this.view.mayPass && this.view.moves.length > 0;
  }

  pass() {
    if (this.view.mayChoose) this.ask("house", 0);
  }

  find(selector) {
    return this.root.querySelector(selector);
  }

  all(selector) {
    return [...this.root.querySelectorAll(selector)];
  }

  ask(action, value) {
    this.model.send({ action, value, serial: this.view.serial });
  }

  // The move that a click on an area stands for: the piece's own, or the one that lands there.
  moveAt(name) {
    const house = Number(name);
    return this.view.moves.find(({ source, stops }) => source === house || stops.includes(house));
  }

  makeArea(name) {
    const area = element("button", { tabIndex: -1 });
    area.dataset.area = name;
    area.onpointerenter = area.onfocus = () => this.pointAt(this.moveAt(name));
    area.onpointerleave = area.onblur = () => this.pointAt();
    // The second click of a double click would fall on whatever the first one brought.
    area.onclick = (event) => event.detail < 2 && this.clickArea(name);
    this.find(".areas").append(area);
    return area;
  }

  clickArea(name) {
    const move = this.moveAt(name);
    if (move) this.ask("house", move.source);
    else if (name === "sticks") this.view.phase === "throw" && this.press("primary");
    else if (Number(name) <= 30) this.ask("house", Number(name));
  }

  pointAt(move) {
    for (const mark of this.all("[data-from]")) {
      const isChosen = Number(mark.dataset.from) === move?.source;
      mark.classList.toggle("chosen", isChosen);
      mark.classList.toggle("other", Boolean(move) && !isChosen);
    }
  }

  press(name) {
    if (this.find(`[data-do=${name}]`).ariaDisabled === "true") return;
    if (name === "browse") this.find("[type=file]").click();
    else if (name === "primary" && this.isPassOnOffer) this.pass();
    else if (name === "primary") this.ask(this.view.phase === "over" ? "review" : "step", this.id);
    else this.ask(name, this.id);
  }

  listen() {
    for (const button of this.all("[data-do]")) {
      button.onclick = (event) => event.detail < 2 && this.press(button.dataset.do);
    }
    for (const button of this.all("[data-panel]")) {
      button.onclick = () => this.openPanel(button.ariaExpanded === "true" ? null : button.dataset.panel);
    }
    this.find(".setup").onsubmit = (event) => {
      event.preventDefault();
      this.ask("new", readSetup(event.target, this.model.get("_table")));
      this.openPanel(null);
    };
    this.find("[type=file]").onchange = async ({ target }) => {
      const record = await target.files[0].text();
      target.value = "";
      this.ask("open", record);
      this.openPanel(null);
    };
    this.root.onkeydown = (event) => this.onKey(event);
  }

  onKey(event) {
    if (event.altKey || event.ctrlKey || event.metaKey || event.target.closest("form")) return;
    const isOnTable = event.target === this.root || event.target.closest(".areas");
    const isOnPrimary = event.target.dataset.do === "primary";
    const confirm = isOnTable || isOnPrimary ? () => this.confirm(isOnPrimary) : null;
    const action = {
      ArrowLeft: () => this.choosePiece(-1),
      ArrowRight: () => this.choosePiece(1),
      h: () => this.press("hint"),
      p: () => this.pass(),
      u: () => this.press("undo"),
      " ": confirm,
      Enter: confirm,
    }[event.key.length === 1 ? event.key.toLowerCase() : event.key];
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    if (!event.repeat) action();
  }

  focusedMove() {
    const name = this.root.getRootNode().activeElement?.dataset.area;
    return this.view.moves.find(({ source }) => source === Number(name));
  }

  confirm(isOnPrimary) {
    const move = this.focusedMove();
    const mustChoose = this.view.moves.length > 1 || (this.isPassOnOffer && !isOnPrimary);
    if (move) this.ask("house", move.source);
    else if (mustChoose && this.view.phase === "move") this.choosePiece(1);
    else this.press("primary");
  }

  choosePiece(step) {
    const { moves } = this.view;
    const now = moves.indexOf(this.focusedMove());
    const next = moves.at(now < 0 ? Math.min(step, 0) : (now + step) % moves.length);
    if (next) this.areas.get(`${next.source}`).focus({ preventScroll: true });
  }

  openPanel(name) {
    if (this.find(".panel:focus-within")) this.root.focus({ preventScroll: true });
    for (const panel of this.all(".panel")) panel.hidden = !panel.classList.contains(name);
    for (const button of this.all("[data-panel]")) button.ariaExpanded = button.dataset.panel === name;
  }

  fillPanels() {
    fillRules(this.find(".rules"), this.model.get("_table"));
    for (const word of this.all(".hit")) word.textContent = this.model.get("_table").hit;
    fillSetup(this.find(".setup"), this.model.get("_table"));
  }

  receive({ record, review }) {
    if (record) return download(record);
    this.find(".review").innerHTML = review;
    this.openPanel("review");
  }

  draw(isNews) {
    const { view } = this;
    const picture = this.find(".picture");
    paint(picture, view.svg);
    if (isNews && view.event) {
      if (view.event === "throw") tumble(picture);
      glide(picture, view.motions);
      if (this.model.get("sound")) playSound(view.event);
      if (this.find(".areas :focus")) this.root.focus({ preventScroll: true });
    }
    this.drawAreas();
    this.drawWords();
    if (view.phase !== "over") this.find(".review").hidden = true;
    Object.assign(this.root.dataset, { serial: view.serial, phase: view.isAutomatic ? "wait" : view.phase });

    clearTimeout(this.timer);
    if (view.isAutomatic) this.timer = setTimeout(() => this.ask("step"), 1000 * this.model.get("pace"));
  }

  drawAreas() {
    const { view } = this;
    for (const [name, area] of this.areas) {
      const [left, top, width, height] = view.areas[name].map((share) => `${share}%`);
      const move = this.moveAt(name);
      const isPiece = move?.source === Number(name);
      Object.assign(area.style, { left, top, width, height });
      area.classList.toggle("live", Boolean(move) || (name === "sticks" && view.phase === "throw" && !view.isAutomatic));
      area.tabIndex = isPiece ? 0 : -1;
      area.ariaHidden = !isPiece;
      area.title = move?.label ?? "";
    }
  }

  drawWords() {
    const { phase, isAutomatic, mayChoose, mayPass, mayUndo, moves, status, log, notice } = this.view;
    const primary = this.find("[data-do=primary]");
    const playsMove = phase === "move" && mayChoose && moves.length < 2;
    primary.textContent = playsMove ? (mayPass ? "Pass" : "Move") : ({ over: "Review", stuck: "Ask again" }[phase] ?? "Throw");
    primary.ariaDisabled = isAutomatic || (phase === "move" && !playsMove);
    this.find("[data-do=undo]").ariaDisabled = !mayUndo;
    this.find("[data-do=hint]").ariaDisabled = !(phase === "move" && moves.length);
    this.find(".status").textContent = status;

    const kinded = (tag, className, kind, words) => {
      const made = element(tag, { className }, words);
      made.dataset.kind = kind;
      return made;
    };
    const line = ({ words, tags }) => element("p", {}, words, ...tags.flatMap((tag) => [" ", kinded("span", "tag", tag, tag)]));
    this.find(".log").replaceChildren(...(notice ? [kinded("p", "notice", ...notice)] : log.map(line)));
  }
}

export default {
  render({ model, el }) {
    const life = new AbortController();
    new Table(model, el.appendChild(element("div", { className: "senet-board" })), life.signal);
    return () => life.abort();
  },
};
