"""The built-in model: a local process that speaks the OpenAI protocol on a private socket."""
