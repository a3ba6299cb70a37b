// A skeleton, which a transition swaps for a component whose module loads late.
import { createApp, defineAsyncComponent, h, ref, Transition } from "vue";

const Article = defineAsyncComponent(() => import("./vue-article.js"));

createApp({
  setup() {
    const article = ref(null);
    fetch("api/article").then(async (response) => {
      article.value = await response.json();
    });
    const skeleton = () => h("div", { class: "skeleton", style: "height: 200px" });
    return () =>
      h(Transition, { mode: "out-in" }, () =>
        article.value ? h("main", [h(Article, article.value)]) : skeleton(),
      );
  },
}).mount("#root");
