"use strict";
// Makes the page like a newer copy of itself, and leaves focus, scrolling, open folds and unsent typing as they are.

const unsent = new WeakSet();

function patch(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  if (old.hasAttribute("data-own")) return patchAttributes(old, fresh);
  const { value, checked } = fresh;
  patchAttributes(old, fresh);
  patchChildren(old, fresh);
  if (old.matches("input:not([type=file]), select, textarea") && !unsent.has(old)) {
    if (old.value !== value) old.value = value;
    if (checked !== undefined) old.checked = checked;
  }
}

function patchAttributes(old, fresh) {
  for (const name of old.getAttributeNames()) {
    if (name !== "open" && !fresh.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
}

function patchChildren(old, fresh) {
  const key = (node) => `${node.nodeName} ${node.getAttribute?.("id") ?? ""}`;
  let next = old.firstChild;
  for (const child of [...fresh.childNodes]) {
    let twin = next;
    // Only a node with an id is worth the loss of those before it.
    while (twin && key(twin) !== key(child)) twin = child.getAttribute?.("id") ? twin.nextSibling : null;
    if (!twin) {
      old.insertBefore(child, next);
      continue;
    }
    while (next !== twin) next = removed(next);
    next = twin.nextSibling;
    patch(twin, child);
  }
  while (next) next = removed(next);
}

function removed(node) {
  const following = node.nextSibling;
  node.remove();
  return following;
}
