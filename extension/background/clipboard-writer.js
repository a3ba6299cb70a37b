// A hidden document never has the focus that navigator.clipboard demands, hence execCommand.

chrome.runtime.onMessage.addListener((message, sender, reply) => {
  if (typeof message.clipboard !== "string" || sender.tab) return;
  document.oncopy = (event) => {
    event.clipboardData?.setData("text/plain", message.clipboard);
    event.preventDefault();
  };
  reply(document.execCommand("copy"));
  document.oncopy = null;
});
