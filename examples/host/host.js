// A console that embeds Berth. docs/embedding.md says how to run it.

// Tokens go to this address, so it is fixed here and never taken from the page's own address or from a message.
const BERTH = new URL("http://localhost:8888/berth");

const frame = document.querySelector("iframe");
const events = document.querySelector("ol");
const field = (name) => document.forms[name].elements.value;

const commands = {
  token: () => ({ type: "token", token: field("token").value.trim() || null }),
  namespace: () => ({ type: "namespace", namespace: field("namespace").value }),
  page: () => ({ type: "navigate", path: `/ns/${field("namespace").value}/${field("page").value}` }),
  theme: () => ({ type: "theme", theme: field("theme").value }),
};

function send(name) {
  frame.contentWindow.postMessage({ berth: 1, ...commands[name]() }, BERTH.origin);
}

for (const form of document.forms) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    send(form.name);
    document.documentElement.style.colorScheme = field("theme").value.replace("system", "light dark");
  });
}

window.addEventListener("message", ({ origin, source, data }) => {
  if (origin !== BERTH.origin || source !== frame.contentWindow || data?.berth !== 1) return;
  if (data.type === "height") {
    frame.style.height = `${data.height}px`;
    return;
  }
  // Berth forgets all this whenever its frame loads a new document, and then says that it is ready again.
  if (data.type === "ready") ["token", "theme", "namespace"].forEach(send);
  events.prepend(Object.assign(document.createElement("li"), { textContent: JSON.stringify(data) }));
});

frame.src = `${BERTH.href}/ns/default/launch?embed=1`;
