import { expect, test } from "vitest";
import { keyName } from "./keys";

const plain = { shiftKey: false, ctrlKey: false, metaKey: false, altKey: false };

test.each([
  ["QWERTY", { key: "m", code: "KeyM" }, "M"],
  ["Caps Lock", { key: "M", code: "KeyM" }, "M"],
  ["AZERTY letter", { key: "m", code: "Semicolon" }, "M"],
  ["AZERTY comma, where QWERTY has M", { key: ",", code: "KeyM" }, ","],
  ["AZERTY digit", { key: "é", code: "Digit2" }, "2"],
  ["AZERTY shifted digit", { key: "2", code: "Digit2", shiftKey: true }, "2"],
  ["German Z", { key: "z", code: "KeyY" }, "Z"],
  ["German slash", { key: "/", code: "Digit7", shiftKey: true }, "/"],
  ["Russian", { key: "ь", code: "KeyM" }, "M"],
  ["Arabic ligature", { key: "لا", code: "KeyB" }, "B"],
  ["Greek undo", { key: "ζ", code: "KeyZ", ctrlKey: true }, "Ctrl+Z"],
  ["Mac redo", { key: "z", code: "KeyZ", metaKey: true, shiftKey: true }, "Ctrl+Shift+Z"],
  ["keypad arrow", { key: "ArrowLeft", code: "Numpad4" }, "Left"],
  ["the browser's own", { key: "ArrowLeft", code: "ArrowLeft", altKey: true }, ""],
])("%s", (_, press, name) => {
  expect(keyName({ ...plain, ...press })).toBe(name);
});
