package web_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"mime"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"go.yaml.in/yaml/v3"

	"assay/web/api"
	"assay/web/webtest"
)

type object = map[string]any

// contract sends requests to the API, and holds each with its reply against the OpenAPI file that the site serves.
type contract struct {
	t        *testing.T
	client   *webtest.Client
	document object
	compiler *jsonschema.Compiler
	// seen holds the pointers to the responses that have occurred.
	seen map[string]bool
}

func newContract(t *testing.T, site *webtest.Site, client *webtest.Client) *contract {
	c := &contract{t: t, client: client.API(), compiler: jsonschema.NewCompiler(), seen: map[string]bool{}}
	webtest.Check(t, yaml.Unmarshal([]byte(site.Stranger().Get(api.Prefix+"/openapi.yaml").Body), &c.document))
	// Clients must allow for new fields, but here one that the file lacks is a fault.
	for _, schema := range c.at("/components/schemas") {
		if schema := schema.(object); schema["properties"] != nil {
			schema["additionalProperties"] = false
		}
	}
	c.compiler.AssertFormat()
	webtest.Check(t, c.compiler.AddResource("urn:openapi", parseJSON(string(must(json.Marshal(c.document))))))
	return c
}

func parseJSON(text string) any { return must(jsonschema.UnmarshalJSON(strings.NewReader(text))) }

func escape(key string) string { return strings.ReplaceAll(key, "/", "~1") }

// at returns the object at a JSON pointer, or nil.
func (c *contract) at(pointer string) object {
	node := c.document
	for key := range strings.SplitSeq(pointer[1:], "/") {
		node, _ = node[strings.ReplaceAll(key, "~1", "/")].(object)
	}
	return node
}

func (c *contract) follow(pointer string) string {
	if ref, ok := c.at(pointer)["$ref"].(string); ok {
		return ref[1:]
	}
	return pointer
}

// operations maps each documented route, spelled as the router spells it, to its pointer.
func (c *contract) operations() map[string]string {
	operations := map[string]string{}
	for path, item := range c.at("/paths") {
		for method := range item.(object) {
			if method != "parameters" {
				route := strings.ToUpper(method) + " " + api.Prefix + strings.NewReplacer("{", ":", "}", "").Replace(path)
				operations[route] = "/paths/" + escape(path) + "/" + method
			}
		}
	}
	return operations
}

func (c *contract) validate(holder, contentType string, value func() any) {
	c.t.Helper()
	mediaType, _, _ := mime.ParseMediaType(contentType)
	media := c.follow(holder) + "/content/" + escape(mediaType)
	if c.at(media) == nil {
		c.t.Errorf("the file lacks %s", media)
	} else if c.at(media+"/schema") != nil {
		schema := must(c.compiler.Compile("urn:openapi#" + strings.NewReplacer("{", "%7B", "}", "%7D").Replace(media) + "/schema"))
		if err := schema.Validate(value()); err != nil {
			c.t.Errorf("%s: %v", holder, err)
		}
	}
}

// recordInPath matches a record's number in an address, and the parameter that stands for it in a route.
var recordInPath = regexp.MustCompile(`/(\d+|:\w+)`)

// operation returns the pointer of the route that an address takes.
func (c *contract) operation(method, path string) string {
	c.t.Helper()
	for route, pointer := range c.operations() {
		if recordInPath.ReplaceAllString(route, "/N") == recordInPath.ReplaceAllString(method+" "+path, "/N") {
			return pointer
		}
	}
	c.t.Fatalf("the file lacks %s %s", method, path)
	return ""
}

// hold checks a reply, and the request too if it succeeded.
func (c *contract) hold(method string, reply *webtest.Reply, contentType string, sent any) *webtest.Reply {
	c.t.Helper()
	address := must(url.Parse(reply.Path))
	operation := c.operation(method, address.Path)
	response := fmt.Sprintf("%s/responses/%d", operation, reply.Status)
	if reply.Status >= http.StatusBadRequest {
		response = operation + "/responses/default"
	} else {
		declared := ""
		parameters, _ := c.at(operation)["parameters"].([]any)
		for _, parameter := range parameters {
			declared += fmt.Sprintf(" %v/%v ", parameter.(object)["$ref"], parameter.(object)["name"])
		}
		for name := range address.Query() {
			if !regexp.MustCompile("/" + name + "[/ ]").MatchString(declared) {
				c.t.Errorf("%s lacks the parameter %s", operation, name)
			}
		}
		if sent != nil {
			c.validate(operation+"/requestBody", contentType, func() any { return sent })
		}
	}
	if c.seen[response] = true; c.at(response) == nil {
		c.t.Errorf("the file lacks %s", response)
	} else if reply.Body != "" {
		c.validate(response, reply.Header.Get("Content-Type"), func() any { return parseJSON(reply.Body) })
	}
	return reply
}

// send takes a route such as "POST /tasks/7/start", and a body of JSON or "".
func (c *contract) send(status int, route, body string) *webtest.Reply {
	c.t.Helper()
	method, path, _ := strings.Cut(route, " ")
	reply := c.client.Do(method, api.Prefix+path, "application/json", strings.NewReader(body)).WantStatus(status)
	var sent any
	if body != "" && status < http.StatusBadRequest {
		sent = parseJSON(body)
	}
	return c.hold(method, reply, "application/json", sent)
}

func (c *contract) upload(status int, fields object, fileName, content string) *webtest.Reply {
	c.t.Helper()
	form, sent := url.Values{}, object{"file": content}
	for name, value := range fields {
		form.Set(name, fmt.Sprint(value))
		sent[name] = value
	}
	reply := c.client.Upload(api.Prefix+"/sets", form, "file", fileName, []byte(content)).WantStatus(status)
	return c.hold(http.MethodPost, reply, "multipart/form-data", sent)
}

func (c *contract) wantEveryResponseSeen() {
	for _, operation := range c.operations() {
		for status := range c.at(operation + "/responses") {
			if response := operation + "/responses/" + status; status != "default" && !c.seen[response] {
				c.t.Errorf("no request led to %s", response)
			}
		}
	}
}

func TestOpenAPIListsExactlyTheRoutes(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	c := newContract(t, site, site.As("analyst"))
	served := slices.DeleteFunc(site.Server.RegisteredRoutes(), func(route string) bool { return !strings.Contains(route, " /api/") })
	slices.Sort(served)
	if documented := slices.Sorted(maps.Keys(c.operations())); !slices.Equal(served, documented) {
		t.Errorf("served:\n%s\ndocumented:\n%s", strings.Join(served, "\n"), strings.Join(documented, "\n"))
	}
}
