package web

// ws begins the address of everything in a workspace.
const ws = "/w/:workspace"

// routes lists every route and who may use it. A path parameter is named after the record that it picks.
func (s *Server) routes() []route {
	return []route{
		// The site
		get("/", signedIn, s.home),
		get("/healthz", public, s.health),
		get("/static/*", public, serveStatic),
		get(ws, annotator, s.workspaceHome),

		// Signing in
		get("/setup/:code", public, s.setupForm),
		post("/setup/:code", public, s.setup),
		get("/sign-in", public, s.signInForm),
		post("/sign-in", public, s.signIn),
		get("/sign-in/check", signedIn, s.checkSignIn),
		post("/sign-in/renew", public, s.renewSignIn),
		post("/sign-out", public, s.signOut),

		// People, workspaces and tokens

		// Models

		// Sets

		// Applications

		// Knowledge bases

		// The task wizard

		// The task list and its actions

		// Reports

		// Exports and the bell

		// Annotation

		// The JSON API, under /api/v1. A token names its user and its workspace.

	}
}
