// JSON-RPC with `rulewright lsp`. It needs no packages, so the extension installs from its folder as it is.
const { spawn } = require("child_process");

class Connection {
  constructor(command, { onNotice, onLog, onStop }) {
    this.waiting = new Map();
    this.lastId = 0;
    this.unread = Buffer.alloc(0);
    this.onNotice = onNotice;
    this.child = spawn(command, ["lsp"], { windowsHide: true });
    this.child.stdout.on("data", (data) => this.receive(data));
    this.child.stderr.on("data", (data) => onLog(data.toString()));
    this.child.stdin.on("error", (error) => onLog(`${error.message}\n`));
    const stopped = (reason) => {
      for (const { resolve } of this.waiting.values()) resolve(null);
      if (!this.stopped) onStop(reason);
      this.stopped = true;
    };
    this.child.on("error", (error) => stopped(error.message));
    this.child.on("exit", (status) => stopped(`it ended with status ${status}`));
  }

  notify(method, params, id) {
    if (this.stopped) return;
    const body = JSON.stringify({ jsonrpc: "2.0", id, method, params });
    this.child.stdin.write(`Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`);
  }

  request(method, params) {
    if (this.stopped) return Promise.resolve(null);
    return new Promise((resolve, reject) => {
      this.waiting.set(++this.lastId, { resolve, reject });
      this.notify(method, params, this.lastId);
    });
  }

  receive(data) {
    this.unread = Buffer.concat([this.unread, data]);
    for (let gap; (gap = this.unread.indexOf("\r\n\r\n")) >= 0; ) {
      const end = gap + 4 + Number(/Content-Length: (\d+)/i.exec(this.unread.subarray(0, gap))[1]);
      if (this.unread.length < end) return;
      const message = JSON.parse(this.unread.subarray(gap + 4, end));
      this.unread = this.unread.subarray(end);
      if (message.method) {
        this.onNotice(message.method, message.params);
        continue;
      }
      const asker = this.waiting.get(message.id);
      this.waiting.delete(message.id);
      if (message.error) asker?.reject(new Error(message.error.message));
      else asker?.resolve(message.result);
    }
  }

  close() {
    this.stopped = true;
    this.child.kill();
  }
}

module.exports = { Connection };
