// What a person may switch, by the names of the widget's attributes, with the page's defaults.

export const USUAL_SETTINGS = {
  play_forced: true,
  auto_throw: false,
  show_threats: false,
  warn_blunders: false,
  sound: false,
  theme: "auto",
  pace: 0.7,
};
