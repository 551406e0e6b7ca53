package web

// RegisteredRoutes returns what the router itself holds, as "METHOD /path".
func (s *Server) RegisteredRoutes() []string {
	var routes []string
	for _, route := range s.echo.Routes() {
		routes = append(routes, route.Method+" "+route.Path)
	}
	return routes
}
