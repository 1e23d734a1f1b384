// The server holds all state and makes all HTML. This sends it what the user does, in order, and
// shows what comes back.

const tab = crypto.randomUUID();
const problem = document.getElementById("problem");
let shown = {}; // the view on the screen
let queue = Promise.resolve();
let pending = 0;
let lost = false; // whether the last view failed

async function call(address, options) {
  const response = await fetch(address, options).catch(() => {
    throw new Error("the workbench does not answer; is its command still running?");
  });
  if (!response.ok) throw new Error((await response.json()).error);
  return response;
}

function post(address, message) {
  const headers = { "Content-Type": "application/json" };
  return call(address, { method: "POST", headers, body: JSON.stringify(message), keepalive: true });
}

function complain(text) {
  problem.textContent = text && text[0].toUpperCase() + text.slice(1);
  problem.hidden = !text;
}

// Requests go one at a time, so a download has every edit that was made before it.
function inTurn(work) {
  pending += 1;
  document.body.ariaBusy = "true";
  queue = queue
    .then(work)
    .catch((error) => complain(error.message))
    .then(() => (--pending ? null : refresh(true)));
}

function act(action) {
  const message = { ...action, document: shown.document };
  complain("");
  inTurn(() => post("/act", message));
}

// A field that is being typed in: its text has not been sent yet.
function unsent() {
  const field = document.activeElement;
  return field?.matches("input[data-row], input[data-key]:not([type=checkbox])") &&
    field.value !== (field.dataset.sent ?? field.defaultValue)
    ? field
    : null;
}

function actionOf(field) {
  const { key, row, column, addsTo } = field.dataset;
  field.dataset.sent = field.value;
  if (row !== undefined) return { do: "edit", row: +row, column: +column, text: field.value };
  if (addsTo) return { do: "set", key, value: [...JSON.parse(addsTo), field.value] };
  return { do: "set", key, value: field.type === "checkbox" ? field.checked : field.value };
}

// Changing only what differs keeps the focus, the scrolling, and a click that is under way.
function morph(old, fresh) {
  const children = [...fresh.childNodes];
  children.forEach((child, place) => {
    const there = old.childNodes[place];
    if (!there) old.append(child);
    else if (there.nodeName !== child.nodeName) there.replaceWith(child);
    else if (child.nodeType === Node.TEXT_NODE) there.data = child.data;
    else morphElement(there, child);
  });
  while (old.childNodes.length > children.length) old.lastChild.remove();
}

function morphElement(old, fresh) {
  const value = fresh.value;
  const usersOwn = old.matches("details") && old.firstChild.textContent === fresh.firstChild.textContent;
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    if (usersOwn || old.getAttribute(name) === fresh.getAttribute(name)) continue;
    if (fresh.hasAttribute(name)) old.setAttribute(name, fresh.getAttribute(name));
    else old.removeAttribute(name);
  }
  morph(old, fresh);
  if (old.type === "checkbox") old.checked = fresh.checked;
  else if (old.matches("select, input:not([type=file])") && old.value !== value) old.value = value;
}

async function refresh(anew) {
  const page = location.pathname;
  const version = anew || shown.busy || lost ? null : shown.version;
  let view;
  try {
    view = await (await post("/view", { tab, page, version })).json();
    if (lost) complain("");
    lost = false;
  } catch (error) {
    lost = true;
    return complain(error.message);
  }
  if (!view.parts || pending || page !== location.pathname) return;
  // Nothing moves under a field that is being typed in.
  const typing = unsent();
  for (const [id, html] of Object.entries(view.parts)) {
    if (typing && id !== "jobs") continue;
    if (!anew && html === shown.parts?.[id]) continue;
    const fresh = document.createElement("template");
    fresh.innerHTML = html;
    morph(document.getElementById(id), fresh.content);
  }
  shown = typing ? { ...shown, parts: null, busy: true } : view;
  document.body.ariaBusy = String(view.busy);
}

async function download(address) {
  const response = await call(address);
  const named = response.headers.get("Content-Disposition");
  const encoded = named.match(/filename\*=UTF-8''(.+)/);
  const link = document.createElement("a");
  link.download = encoded ? decodeURIComponent(encoded[1]) : named.match(/filename="?([^"]+)/)[1];
  link.href = URL.createObjectURL(await response.blob());
  link.click();
}

async function upload() {
  const field = document.querySelector("input[type=file]");
  const body = new FormData();
  for (const file of field.files) body.append("files", file);
  await call("/upload", { method: "POST", body });
  field.value = "";
}

function foldOpener() {
  for (const part of document.querySelectorAll("#opener details")) part.open = false;
}

addEventListener("change", ({ target }) => {
  if (target.matches("[data-key], [data-row]")) act(actionOf(target));
});

addEventListener("keydown", ({ target, key }) => {
  const step = { Enter: "next", ArrowDown: "next", ArrowUp: "previous" }[key];
  if (!target.matches("[data-row]")) return;
  if (key === "Escape") target.value = target.dataset.sent ?? target.defaultValue;
  const row = step && target.closest("tr")[`${step}ElementSibling`];
  row?.querySelector(`[data-column="${target.dataset.column}"]`).focus();
});

addEventListener("click", (event) => {
  const target = event.target.closest("a, button");
  if (!target || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  unsent()?.blur(); // Safari moves no focus to a button
  complain("");
  if (target.matches("nav a")) {
    history.pushState(null, "", target.href);
    inTurn(() => scrollTo(0, 0));
  } else if (target.matches("a")) {
    const address = target.href;
    inTurn(() => download(address));
  } else if (target.matches("[data-upload]")) {
    inTurn(() => upload().then(foldOpener));
  } else {
    const action = JSON.parse(target.dataset.action);
    act(action);
    if (action.do === "example") foldOpener();
  }
});

addEventListener("popstate", () => inTurn(() => {}));

addEventListener("pagehide", () => {
  const field = unsent();
  if (field) post("/act", { ...actionOf(field), document: shown.document });
  navigator.sendBeacon("/leave", tab);
});

for (;;) {
  queue = queue.then(() => (pending ? null : refresh(false)));
  await queue;
  await new Promise((wake) => setTimeout(wake, shown.busy ? 200 : 700));
}
