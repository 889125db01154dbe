// Browsers remember addresses, and a mistyped token is most of the right one.
history.replaceState(null, "", location.pathname);
