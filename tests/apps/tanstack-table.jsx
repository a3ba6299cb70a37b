// A real table of 2,000 rows that scrolls with the window, held open by two spacer rows.
import { useWindowVirtualizer } from "@tanstack/react-virtual";
import { createRoot } from "react-dom/client";

function Table() {
  const list = useWindowVirtualizer({ count: 2000, estimateSize: () => 30, overscan: 3 });
  const rows = list.getVirtualItems();
  return (
    <main>
      <h1>Gauge readings</h1>
      <table style={{ borderSpacing: 0 }}>
        <thead style={{ position: "sticky", top: 0 }}>
          <tr>
            <th>Event</th>
            <th>Place</th>
          </tr>
        </thead>
        <tbody>
          <tr style={{ height: rows[0]?.start ?? 0 }} />
          {rows.map(({ index }) => (
            <tr key={index} style={{ height: 30 }}>
              <td>Reading {index} was taken</td>
              <td>at the pier</td>
            </tr>
          ))}
          <tr style={{ height: list.getTotalSize() - (rows.at(-1)?.end ?? 0) }} />
        </tbody>
      </table>
      <p>The gauge is cleaned every spring.</p>
    </main>
  );
}

createRoot(document.getElementById("root")).render(<Table />);
