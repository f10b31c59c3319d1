// Follows links and sends forms without leaving the page. All texts are in the page itself.

const byId = (id) => document.getElementById(id);
let queue = Promise.resolve();
let latest = 0;

// Requests go one after another, so that changes arrive in the order in which they were made.
function send(address, body, sent = () => {}) {
  const turn = ++latest;
  document.body.classList.add("waiting");
  queue = queue.then(() => load(address, body, turn, sent)).finally(() => document.body.classList.toggle("waiting", turn !== latest));
}

async function load(address, body, turn, sent) {
  let response, fresh;
  try {
    response = await fetch(address, body && { method: "POST", body });
    fresh = new DOMParser().parseFromString(await response.text(), "text/html").getElementById("page");
  } catch {
    // The command has ended, which the page says below.
  }
  if (!fresh) {
    byId("sending").hidden = true;
    byId("lost").hidden = false;
    return;
  }
  if (!fresh.hasAttribute("data-refused")) sent();
  if (turn !== latest) return;
  const shown = new URL(response.url);
  shown.searchParams.delete("wait");
  history.replaceState(null, "", shown);
  // A parsed copy takes these for wanted.
  for (const fallback of fresh.querySelectorAll("noscript")) fallback.remove();
  const hadFocus = document.activeElement !== document.body;
  patch(byId("page"), fresh);
  document.title = fresh.ownerDocument.title;
  document.documentElement.lang = fresh.ownerDocument.documentElement.lang;
  if (hadFocus && document.activeElement === document.body) byId("panel")?.focus({ preventScroll: true });
  follow();
}

// Shows the newest report, and asks for news while there is a build. That does not hold up a change.
function follow() {
  showReport();
  if (!byId("page").hasAttribute("data-busy")) return;
  const address = new URL(location);
  address.searchParams.set("wait", "");
  load(address, undefined, latest, () => {});
}

function showReport() {
  const holder = byId("frames");
  if (!holder || holder.lastElementChild?.getAttribute("src") === holder.dataset.report) return;
  if (!holder.dataset.report) return holder.replaceChildren();
  const frame = byId("frame").content.firstElementChild.cloneNode();
  frame.src = holder.dataset.report;
  frame.name = sessionStorage.getItem(holder.dataset.table) ?? "";
  // The template keeps the language in which the page was first loaded.
  frame.title = byId("report").getAttribute("aria-label");
  frame.className = "coming";
  frame.addEventListener("load", () => {
    while (frame.previousElementSibling) frame.previousElementSibling.remove();
    frame.className = "";
  });
  holder.append(frame);
}

addEventListener("message", ({ source, data }) => {
  const holder = byId("frames");
  if (source === holder?.lastElementChild?.contentWindow) sessionStorage.setItem(holder.dataset.table, JSON.stringify(data));
});

function upload(address, body) {
  const bytes = body.getAll("file").reduce((sum, file) => sum + file.size, 0);
  byId("too-large").hidden = bytes <= Number(byId("too-large").dataset.most);
  if (!byId("too-large").hidden) return;
  byId("sending").hidden = false;
  send(address, body);
}

addEventListener("submit", (event) => {
  event.preventDefault();
  const form = event.target;
  const fields = new FormData(form, event.submitter);
  const address = form.getAttribute("action");
  if (form.enctype === "multipart/form-data") {
    upload(address, fields);
    // The same file can then be chosen again.
    return form.reset();
  }
  const values = [...form.elements].map((field) => [field, field.value]);
  const sent = () => values.forEach(([field, value]) => field.value === value && unsent.delete(field));
  if (form.method === "get") send(`${address}?${new URLSearchParams(fields)}`, undefined, sent);
  else send(address, new URLSearchParams(fields), sent);
});

addEventListener("input", ({ target }) => {
  unsent.add(target);
  if (target.type === "search") target.form.requestSubmit();
});

addEventListener("change", ({ target }) => {
  unsent.add(target);
  if (target.form?.hasAttribute("data-at-once")) target.form.requestSubmit();
});

addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='/']");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (link.download) download(link);
  else send(link.href, undefined, () => link.closest("#pager") && byId("search").scrollIntoView());
});

// A plain link would show neither that a file is being made, nor why it could not be.
async function download(link) {
  const problem = link.parentNode.querySelector(".problem");
  problem.textContent = "";
  link.parentNode.querySelector(".making").hidden = false;
  try {
    const response = await fetch(link.href);
    if (response.ok) {
      const href = URL.createObjectURL(await response.blob());
      Object.assign(document.createElement("a"), { href, download: link.download }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    } else Object.assign(problem, { textContent: await response.text(), lang: response.headers.get("Content-Language") ?? "en" });
  } catch {
    byId("lost").hidden = false;
  }
  link.parentNode.querySelector(".making").hidden = true;
}

addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
addEventListener("drop", (event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  const form = event.target.closest?.("form[enctype]");
  const fields = new FormData(form ?? undefined);
  fields.delete("file");
  for (const file of event.dataTransfer.files) fields.append("file", file);
  upload(form?.getAttribute("action") ?? byId("page").dataset.drop, fields);
});

// Another tab may have changed the settings meanwhile.
document.addEventListener("visibilitychange", () => document.hidden || send(location.href));

follow();
