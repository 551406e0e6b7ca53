// Package views holds the layout and the simple pages, as templ templates. The larger areas have packages below it.
//
// A file is one page or part of one, named after its area, as are the names in it: models_form.templ has ModelFormPage.
// A page wraps itself in [Layout]. Its styles are in the area's file in static/css: the content security policy
// allows no style attribute and no inline script.
//
// After a change, run: go tool templ generate -path views
package views
