// What we draw on top of a page. Styles are set through the CSSOM, which no page's policy blocks.
(() => {
  if (Object.hasOwn(globalThis, "clipdownOverlay")) return;

  const HTML = "http://www.w3.org/1999/xhtml";
  const SECONDS = { done: 2.5, agent: 5, warning: 10, failure: 10, busy: 60 };
  const MARKS = {
    done: ["✓", "#15803d"],
    warning: ["!", "#b45309"],
    failure: ["✕", "#c62828"],
    busy: ["…", "#57606a"],
    agent: ["●", "#6d28d9"],
  };

  /** @type {HTMLElement | undefined} */
  let shown;

  /** @param {string} name @param {string} style @param {string} [text] */
  function element(name, style, text = "") {
    const made = document.createElementNS(HTML, name);
    made.style.cssText = style;
    made.textContent = text;
    return made;
  }

  /** A box above everything, whose contents the page can neither style nor read. @param {string} role @param {string} style */
  function open(role, style) {
    const reset = "all:initial!important;display:contents!important";
    const host = element("clipdown-ui", reset);
    const box = element(
      "div",
      `all:initial;position:fixed;z-index:2147483647;box-sizing:border-box;${style}`,
    );
    box.setAttribute("role", role);
    box.popover = "manual";
    host.attachShadow({ mode: "closed" }).append(box);
    document.documentElement.append(host);
    box.showPopover();
    return { host, box };
  }

  /** @param {Notice} notice */
  function notify({ tone, title, detail }) {
    dismiss();
    const [paper, ink, faint, edge] = matchMedia("(prefers-color-scheme: dark)").matches
      ? ["#22252c", "#eceef2", "#aab0bb", "#3d424d"]
      : ["#ffffff", "#1b1e24", "#565d6a", "#d9dce3"];
    const { host, box } = open(
      tone === "failure" ? "alert" : "status",
      `top:16px;right:16px;display:flex;gap:12px;max-width:min(400px,100vw - 32px);direction:ltr;
       padding:12px 18px 12px 14px;border:1px solid ${edge};border-radius:12px;background:${paper};
       color:${ink};font:14px/20px system-ui,sans-serif;box-shadow:0 8px 28px #0003;
       user-select:none;${tone === "busy" ? "pointer-events:none" : "cursor:default"}`,
    );
    const [mark, color] = MARKS[tone];
    const badge = `flex:none;width:20px;height:20px;border-radius:50%;text-align:center;font-size:12px;
      font-weight:700;color:#fff;background:${color}`;
    const words = element("div", "min-width:0;overflow-wrap:anywhere");
    words.append(element("div", "font-weight:600", title));
    if (detail) {
      const style = `color:${faint};font-size:13px;white-space:pre-line;max-height:50vh;overflow:auto`;
      words.append(element("div", style, detail));
    }
    box.append(element("div", badge, mark), words);
    box.animate({ opacity: [0, 1] }, 120);
    box.onclick = dismiss;
    shown = host;
    const expire = () => (box.matches(":hover") ? setTimeout(expire, 1000) : host.remove());
    setTimeout(expire, SECONDS[tone] * 1000);
  }

  function dismiss() {
    shown?.remove();
  }

  globalThis.clipdownOverlay = { open, notify, dismiss };
})();
