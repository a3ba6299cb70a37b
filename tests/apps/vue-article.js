import { h } from "vue";

export default {
  props: ["title", "paragraphs", "author"],
  render: ({ title, paragraphs }) =>
    h("article", [h("h1", title), ...paragraphs.map((text) => h("p", text))]),
};
