// Components within components: an open root around a closed one, with named and default slots.
import { css, html, LitElement } from "lit";

class TideCard extends LitElement {
  static shadowRootOptions = { mode: "closed" };
  static styles = css`:host { display: block } .draft { display: none }`;

  render() {
    return html`<h1><slot name="title"></slot></h1>
      <slot></slot>
      <p class="draft">A draft that nobody sees.</p>
      <p>Heights are given in metres above chart datum.</p>`;
  }
}

class TideApp extends LitElement {
  static properties = { article: { state: true } };

  async connectedCallback() {
    super.connectedCallback();
    this.article = await (await fetch("api/article")).json();
  }

  render() {
    if (!this.article) return html`<p>Loading…</p>`;
    return html`<tide-card>
      ${this.article.paragraphs.map((text) => html`<p>${text}</p>`)}
      <span slot="title">${this.article.title}</span>
    </tide-card>`;
  }
}

customElements.define("tide-card", TideCard);
customElements.define("tide-app", TideApp);
document.getElementById("root").append(new TideApp());
