// 2,000 rows of one height, in a small window.
import { createRoot } from "react-dom/client";
import { List } from "react-window";

const Row = ({ index, style }) => <div style={style}>Reading {index} was taken at the pier.</div>;

createRoot(document.getElementById("root")).render(
  <main>
    <h1>Gauge readings</h1>
    <List rowComponent={Row} rowCount={2000} rowHeight={30} rowProps={{}} style={{ height: 500 }} />
    <p>The gauge is cleaned every spring.</p>
  </main>,
);
