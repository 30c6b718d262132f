// Takes a picture and a question to the API, and shows what comes back.

import { draw, lightsUp } from "./figure.js";

const MAX_FILE = 22e6; // bytes: base64 makes this the server's limit
const $ = (id) => document.getElementById(id);
const state = { image: null, box: null, add: [], drop: [], turn: 0, opening: 0 };

function say(text, error = false) {
  $("status").textContent = text;
  $("status").className = error ? "error" : "";
}

// Gives nothing if the request failed, or if a later one has taken its place.
async function ask(name, fields, waiting) {
  const kind = name === "preview" ? "opening" : "turn", turn = ++state[kind];
  say(waiting);
  try {
    const response = await fetch(`api/${name}`, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ image: state.image, page: Number($("page").value), ...fields }),
    });
    const reply = await response.json();
    if (turn !== state[kind]) return null;
    say(response.ok ? "" : reply.message, true);
    if (!response.ok) $("status").scrollIntoView({ block: "nearest" });
    return response.ok ? reply : null;
  } catch {
    say("The server does not answer. Is geo serve still running?", true);
    return null;
  }
}

function reveal(card) {
  const top = card.getBoundingClientRect().top;
  if (top < 0 || top > innerHeight / 2) card.scrollIntoView();
}

function startOver(box = null) {
  Object.assign(state, { box, add: [], drop: [], turn: state.turn + 1 });
  $("outcome").hidden = $("key-card").hidden = true;
  $("box").hidden = !box;
  say("");
  if (!box) return;
  const [left, top, width, height] = [box[0], box[1], box[2] - box[0], box[3] - box[1]].map((x) => `${100 * x}%`);
  Object.assign($("box").style, { left, top, width, height });
}

async function showPage() {
  startOver();
  $("frame").hidden = $("box-hint").hidden = $("key").disabled = true;
  $("empty").hidden = false;
  const reply = await ask("preview", {}, "Opening…");
  if (!reply) return;
  $("preview").src = reply.picture;
  $("page").max = reply.pages;
  $("paging").hidden = reply.pages < 2;
  $("frame").hidden = $("box-hint").hidden = $("key").disabled = false;
  $("empty").hidden = true;
}

function take(file) {
  if (!file) return;
  if (file.size > MAX_FILE) return say(`The file is over ${MAX_FILE / 1e6} MB, the limit.`, true);
  const reader = new FileReader();
  reader.onload = () => {
    state.image = reader.result;
    $("page").value = 1;
    showPage();
  };
  reader.readAsDataURL(file);
}

function factRow(fact) {
  const row = document.createElement("li");
  const input = Object.assign(document.createElement("input"), { value: fact.text, ariaLabel: "A fact" });
  const remove = Object.assign(document.createElement("button"), { type: "button", textContent: "Remove" });
  remove.onclick = () => {
    input.value = "";
    $("corrections").requestSubmit();
  };
  row.fact = fact;
  row.append(input, remove);
  lightsUp(row, fact);
  return row;
}

async function solve(add = state.add, drop = state.drop) {
  const reply = await ask("solve", { question: $("question").value, box: state.box, add, drop }, "Solving…");
  if (!reply) return void ($("outcome").hidden ||= add === state.add);
  // A correction that cannot be read is not kept, and what was typed stays there to be put right.
  if (reply.status === "error" && add !== state.add && add.length + drop.length) {
    $("result").innerHTML = reply.html;
    return;
  }
  Object.assign(state, { add, drop });
  $("result").innerHTML = reply.html; // the server has escaped all text in it
  $("asked").textContent = $("question").value.trim() ? "" : `The question was read as: ${reply.question}`;
  draw(reply.figure);
  $("result").querySelectorAll("ol > li").forEach((step, n) => {
    step.tabIndex = 0;
    if (reply.figure) lightsUp(step, reply.figure.steps[n]);
  });
  $("facts").replaceChildren(...(reply.figure?.read ?? []).map(factRow));
  $("extra").value = "";
  $("corrections").hidden = !reply.figure;
  $("reset").hidden = !(add.length + drop.length);
  $("key-card").hidden = true;
  $("outcome").hidden = false;
  reveal($("outcome"));
}

$("form").onsubmit = (event) => {
  event.preventDefault();
  solve();
};

// The corrections are sent whole each time: what was read and is gone, and what is there and was not read.
$("corrections").onsubmit = (event) => {
  event.preventDefault();
  const [add, drop] = [[], [...state.drop]];
  for (const { fact, firstChild: input } of $("facts").children) {
    const text = input.value.trim(), changed = text !== fact.text;
    if (changed && fact.read) drop.push(fact.form);
    if (changed ? text : !fact.read) add.push(changed ? text : fact.form);
  }
  if ($("extra").value.trim()) add.push($("extra").value);
  solve(add, drop);
};

$("reset").onclick = () => solve([], []);

$("question").onkeydown = (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  solve();
};

$("key").onclick = async () => {
  const reply = await ask("sheet", {}, "Solving every problem…");
  if (!reply) return;
  URL.revokeObjectURL($("save").href);
  $("key-view").src = $("save").href = URL.createObjectURL(new Blob([reply.html], { type: "text/html" }));
  $("outcome").hidden = true;
  $("key-card").hidden = false;
  reveal($("key-card"));
};

$("print").onclick = () => $("key-view").contentWindow.print();
$("choose").onclick = () => $("file").click();
$("page").onchange = showPage;
for (const id of ["file", "snap"]) {
  $(id).onchange = () => {
    take($(id).files[0]);
    $(id).value = "";
  };
}

document.onpaste = (event) => take(event.clipboardData.files[0]);
document.ondragleave = () => document.body.classList.remove("over");
document.ondragover = (event) => {
  event.preventDefault();
  document.body.classList.add("over");
};
document.ondrop = (event) => {
  event.preventDefault();
  document.body.classList.remove("over");
  take(event.dataTransfer.files[0]);
};

$("frame").onpointerdown = (down) => {
  const frame = $("frame");
  const at = (event) => {
    const edges = frame.getBoundingClientRect();
    const shares = [(event.clientX - edges.left) / edges.width, (event.clientY - edges.top) / edges.height];
    return shares.map((share) => Math.min(Math.max(share, 0), 1));
  };
  const [x0, y0] = at(down);
  frame.setPointerCapture(down.pointerId);
  frame.onpointermove = (event) => {
    const [x, y] = at(event), small = Math.abs(x - x0) < 0.03 || Math.abs(y - y0) < 0.02;
    startOver(small ? null : [Math.min(x, x0), Math.min(y, y0), Math.max(x, x0), Math.max(y, y0)]);
  };
  frame.onpointerup = (event) => {
    frame.onpointermove?.(event);
    frame.onpointermove = null;
  };
};

$("camera").onclick = async () => {
  const video = $("camera-view");
  if (!navigator.mediaDevices) return $("snap").click(); // a phone, on a page that is not its own
  if (video.srcObject) {
    const canvas = Object.assign(document.createElement("canvas"), { width: video.videoWidth, height: video.videoHeight });
    canvas.getContext("2d").drawImage(video, 0, 0);
    canvas.toBlob(take);
    video.srcObject.getTracks().forEach((track) => track.stop());
    video.srcObject = null;
  } else {
    try {
      video.srcObject = await navigator.mediaDevices.getUserMedia({ video: { facingMode: "environment", width: 2400 } });
    } catch {
      return say("No camera can be used. Choose a file instead.", true);
    }
    $("frame").hidden = $("empty").hidden = true;
  }
  video.hidden = !video.srcObject;
  $("camera").textContent = video.srcObject ? "Take the photo" : "Use the camera";
};
