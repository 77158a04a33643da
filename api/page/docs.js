// Swagger UI, pointed at the server that this page came from.

import { errorBox } from "./messages.js";
import { get } from "./service.js";

const domNode = document.getElementById("docs");
try {
  // Only the browser knows the prefix that a proxy has taken off.
  const servers = [{ url: new URL(".", location).href.slice(0, -1) }];
  const spec = { ...(await get("openapi.json")), servers };
  SwaggerUIBundle({ domNode, spec, deepLinking: true, validatorUrl: null, defaultModelsExpandDepth: 0 });
} catch (error) {
  domNode.append(errorBox(error));
}
