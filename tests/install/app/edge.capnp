using Workerd = import "/workerd/workerd.capnp";

const config :Workerd.Config = (
  services = [(
    name = "edge",
    worker = (
      compatibilityDate = "2025-06-01",
      modules = [
        (name = "edge.js", esModule = embed "edge/edge.js"),
        (name = "sherwood-plain.wasm", wasm = embed "edge/sherwood-plain.wasm"),
      ],
    ),
  )],
);
