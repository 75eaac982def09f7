// @ts-check
// Logging in, registering and using a reset link: as pages, and as dialogs over any page.

import { button, fill, html } from "../dom.js";
import { asName } from "../identity.js";
import { matches, session } from "../net/client.js";
import { field } from "../pages/options.js";
import { LOBBY } from "../routes.js";
import { notice, openDialog, setTitle, toast } from "../shell.js";
import { brought } from "./addresses.js";
import {
  commandForm,
  explanation,
  exposureWarning,
  passwordField,
  usernameInput,
  VERBATIM,
} from "./forms.js";
import { logIn, register } from "./membership.js";
import { club } from "./settings.js";

/** @typedef {(done: () => void, beside?: HTMLElement) => HTMLFormElement} Form */

export const mayRegister = () => club.signup !== "closed";

const isSeated = () => matches.mine().length > 0;

/** @type {Form} */
function logInForm(done, beside) {
  const [name, password] = [usernameInput(""), passwordField("Password", "current")];
  const leaving = `Your seats as ${session.player?.name} stay behind, and their clocks run on.`;
  const fields = [
    exposureWarning(),
    isSeated() && explanation(leaving),
    field("Name", name),
    password.element,
    html("small", { class: "muted" }, "Forgotten it? Ask a moderator for a reset link."),
  ];
  return commandForm(fields, "Log in", async () => {
    await logIn({ name: asName(name.value), password: password.input.value });
    done();
  }, { beside });
}

/** @type {Form} */
function registerForm(done, beside) {
  const name = usernameInput(session.player?.name ?? "", { readonly: isSeated() });
  const password = passwordField("Password", "new");
  const code = { name: "invitation", required: true, autocomplete: "off", value: brought.invite };
  const invite = club.signup === "invite" ? html("input", { ...code, ...VERBATIM }) : null;
  const fields = [
    exposureWarning(),
    field("Name", name, isSeated() ? "You keep this name and your seats." : "It can't be changed."),
    password.element,
    invite && field("Invitation code", invite),
  ];
  return commandForm(fields, "Register", async () => {
    await register(asName(name.value), password.input.value, invite?.value.trim() ?? "");
    brought.invite = "";
    toast("You are a member now.");
    done();
  }, { beside });
}

/** @param {string} title @param {Form} form @param {string} [text] */
function offer(title, form, text) {
  const close = () => dialog.close();
  const dialog = openDialog(title, text && explanation(text), form(close, button("Cancel", close)));
  focusFirstEmpty(dialog);
}

export const offerLogIn = () => offer("Log in", logInForm);

export const offerRegister = () =>
  offer("Register", registerForm, "Keep your name, play rated, and use any device.");

/** For the foot of a guest's welcome. */
export const entranceButtons = () =>
  html(
    "p",
    { class: "entrance-ways muted" },
    "Members:",
    button("Log in", offerLogIn, { class: "link" }),
    mayRegister() && button("Register", offerRegister, { class: "link" }),
  );

/** @param {HTMLElement} within */
function focusFirstEmpty(within) {
  [...within.querySelectorAll("input")].find((it) => !it.value)?.focus();
}

/** @param {HTMLElement} root @param {string} title @param {unknown[]} parts */
function showCard(root, title, ...parts) {
  const top = html(
    "div",
    { class: "greeting" },
    html("img", { src: "static/icon.svg", alt: "", width: 56, height: 56 }),
    html("h1", {}, html("bdi", {}, title)),
    club.welcome && html("p", {}, html("bdi", {}, club.welcome)),
  );
  fill(root, html("section", { class: "panel entrance" }, top, parts));
  focusFirstEmpty(root);
}

/** @param {HTMLElement} root @param {boolean} registering @param {() => void} done */
function showEntrance(root, registering, done) {
  const other = button(registering ? "Log in" : "Register", () => {
    showEntrance(root, !registering, done);
  }, { class: "link" });
  const question = registering ? "Already a member?" : "New here?";
  showCard(
    root,
    club.name || "Welcome",
    session.problem && html("p", { class: "warning", role: "alert" }, session.problem),
    explanation(
      registering ? "Pick a name and a password to join." : "Log in to play.",
    ),
    (registering ? registerForm : logInForm)(done),
    mayRegister() && html("p", { class: "entrance-ways muted" }, question, other),
  );
}

/** What a members-only server shows in place of any page.
 * @param {HTMLElement} root @param {AbortSignal} signal */
export function entrancePage(root, signal) {
  // While an earlier login is being resumed, there is nothing to ask.
  const draw = () => session.status === "out" && showEntrance(root, false, () => {});
  session.on("status", draw, { signal });
  draw();
}

const toLobby = () => location.replace(LOBBY);

/** @param {HTMLElement} root */
export function registerPage(root) {
  setTitle("Register");
  if (session.isMember) {
    fill(root, notice("You are a member already", `You are logged in as ${session.player?.name}.`));
  } else if (mayRegister()) showEntrance(root, true, toLobby);
  else fill(root, notice("Registration is closed", "This server takes no new members."));
}

/** @param {HTMLElement} root */
export function resetPage(root) {
  const { name, reset } = brought;
  setTitle("New password");
  if (!reset) {
    const why = "A reset link is not kept through a reload. It works until it has been used.";
    return void fill(root, notice("Open your link again", why));
  }
  const password = passwordField("New password", "new");
  const fields = [
    exposureWarning(),
    field("Name", usernameInput(name, { readonly: true })),
    password.element,
    explanation("Your other devices will be logged out."),
  ];
  const form = commandForm(fields, "Set the password", async () => {
    await logIn({ name, reset, password: password.input.value });
    brought.reset = "";
    toast("Your password is changed.");
    toLobby();
  });
  showCard(root, "Choose a new password", form);
}
