"""What the web page in `editors/web/` asks of ic11, in JSON. `editors/web/src/python/protocol.ts` has the forms."""
