// A menu and a spinner at first; then an article, and its author, who is only known from it.
import { useEffect, useState } from "react";
import { createRoot } from "react-dom/client";

function useJson(address) {
  const [data, setData] = useState(null);
  useEffect(() => {
    if (address) fetch(address).then(async (response) => setData(await response.json()));
  }, [address]);
  return data;
}

function App() {
  const article = useJson("api/article");
  const author = useJson(article?.author);
  return (
    <>
      <nav>
        <a href="./">Home</a> <a href="#about">About</a>
      </nav>
      <main>
        {article ? (
          <article>
            <h1>{article.title}</h1>
            {article.paragraphs.map((text) => (
              <p key={text}>{text}</p>
            ))}
            <img src="chart.svg" alt="A month of tides" width="400" height="120" />
            {author && <p>{author.about}</p>}
          </article>
        ) : (
          <div className="spinner">Loading…</div>
        )}
      </main>
    </>
  );
}

createRoot(document.getElementById("root")).render(<App />);
