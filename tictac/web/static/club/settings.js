// @ts-check
// The operator's settings for the club. They are filled in before the first page is shown.

export const club = { name: "", welcome: "", guests: true, signup: "open" };
