const main = document.querySelector("main");

document.documentElement.classList.toggle("dark-mode", matchMedia("(prefers-color-scheme: dark)").matches);
SwaggerUIBundle({ domNode: main, url: main.dataset.schema, validatorUrl: null });
