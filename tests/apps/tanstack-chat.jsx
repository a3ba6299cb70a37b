// 2,000 messages whose heights are only known once they are shown, opened at the newest.
import { useVirtualizer } from "@tanstack/react-virtual";
import { useEffect, useRef } from "react";
import { createRoot } from "react-dom/client";

const COUNT = 2000;

function Chat() {
  const scroller = useRef(null);
  const list = useVirtualizer({
    count: COUNT,
    getScrollElement: () => scroller.current,
    estimateSize: () => 40,
  });
  useEffect(() => list.scrollToIndex(COUNT - 1), [list]);
  return (
    <main ref={scroller} id="chat" style={{ height: "90vh", overflow: "auto" }}>
      <div style={{ height: list.getTotalSize(), position: "relative" }}>
        {list.getVirtualItems().map(({ index, start }) => (
          <div
            key={index}
            data-index={index}
            ref={list.measureElement}
            style={{ position: "absolute", top: 0, transform: `translateY(${start}px)` }}
          >
            <p>Reading {index} was taken at the pier.</p>
            {index % 3 === 0 && <p>The water was calm.</p>}
          </div>
        ))}
      </div>
    </main>
  );
}

createRoot(document.getElementById("root")).render(<Chat />);
