// What the extension adds to the page. Each widget lives in a closed shadow root, where the page can
// neither read nor click.

export const widgets = new (class {
  // --text1, --text2 and --bg1 are the site's colours, which follow its own light or dark theme.
  #SHARED_RULES = `
    :host { display: block; }
    * { box-sizing: border-box; margin: 0; }
    [hidden] { display: none !important; }
    :host > * {
      --ink: var(--text1, #18191c);
      --faint: var(--text2, #61666d);
      --paper: var(--bg1, #fff);
      --accent: color-mix(in srgb, #12a595 70%, var(--ink));
      --tint: color-mix(in srgb, var(--ink) 6%, var(--paper));
      --edge: color-mix(in srgb, var(--ink) 16%, var(--paper));
      font: 13px/20px system-ui, "PingFang SC", "Microsoft YaHei", "Noto Sans CJK SC", sans-serif;
      text-align: start;
    }
    button { padding: 0; border: 0; background: none; color: inherit; font: inherit; cursor: pointer; }
    button:focus-visible { outline: 2px solid var(--accent); outline-offset: -2px; }
    .shield {
      flex: none; display: block; width: 12px; height: 14px; background: var(--accent);
      clip-path: polygon(50% 0, 100% 15%, 100% 55%, 84% 80%, 50% 100%, 16% 80%, 0 55%, 0 15%);
    }`;

  /**
   * @param {string} name
   * @param {string} rules
   * @param {Element} content
   */
  create(name, rules, content) {
    // Not a custom element: the page could define that tag, and would then be handed the shadow root.
    const host = document.createElement("div");
    host.setAttribute("data-localguard-widget", name);
    const style = this.make("style", "", this.#SHARED_RULES + rules);
    host.attachShadow({ mode: "closed" }).append(style, content);
    // The player would take these as orders to pause, seek or go full screen.
    for (const type of ["click", "dblclick", "mousedown", "mouseup", "keydown", "keyup"]) {
      host.addEventListener(type, (event) => event.stopPropagation());
    }
    return host;
  }

  /**
   * @template {keyof HTMLElementTagNameMap} Tag
   * @param {Tag} tag
   * @param {string} className
   * @param {(Node | string)[]} children
   */
  make(tag, className, ...children) {
    const element = Object.assign(document.createElement(tag), { className });
    element.append(...children);
    return element;
  }

  /**
   * @param {string} className
   * @param {(button: HTMLButtonElement) => void} act Runs only for the viewer's own click or key.
   * @param {(Node | string)[]} children
   */
  button(className, act, ...children) {
    const button = this.make("button", className, ...children);
    // The second half of a double click lands on whatever the first has put under the pointer.
    button.addEventListener("click", (event) => event.isTrusted && event.detail < 2 && act(button));
    return button;
  }

  /** Where a floating widget can be clicked: outside a full-screen element nothing can. */
  stage() {
    return document.fullscreenElement ?? document.body;
  }

  /**
   * Shows a popover as near to a point as the window allows.
   * @param {HTMLElement} popover
   * @param {{right: number, top: number}} corner
   */
  float(popover, { right, top }) {
    const MARGIN = 4;
    /** @type {(wanted: number, limit: number) => string} */
    const within = (wanted, limit) => `${Math.max(MARGIN, Math.min(wanted, limit - MARGIN))}px`;
    popover.togglePopover(true);
    const { offsetWidth: width, offsetHeight: height } = popover;
    popover.style.left = within(right - width, document.documentElement.clientWidth - width);
    popover.style.top = within(top, window.innerHeight - height);
  }

  /**
   * @param {string} name
   * @param {string[]} substitutions
   */
  say(name, ...substitutions) {
    return chrome.runtime?.id ? chrome.i18n.getMessage(name, substitutions) : "";
  }
})();
