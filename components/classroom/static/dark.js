const night = matchMedia("(prefers-color-scheme: dark)");
night.onchange = () => document.documentElement.classList.toggle("dark", night.matches);
night.onchange();
