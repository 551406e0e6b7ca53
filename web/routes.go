package web

import (
	"net/http"

	"assay/eval"
)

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
		get("/setup/:setup_code", public, s.setupForm),
		post("/setup/:setup_code", public, s.setup),
		get("/sign-in", public, s.signInForm),
		post("/sign-in", public, s.signIn),
		get("/sign-in/check", signedIn, s.checkSignIn),
		post("/sign-in/renew", public, s.renewSignIn),
		post("/sign-out", public, s.signOut),

		// People, workspaces and tokens
		get("/password", signedIn, s.passwordForm),
		post("/password", signedIn, s.changePassword),
		get("/invitation/:invitation_code", public, s.invitationForm),
		post("/invitation/:invitation_code", public, s.acceptInvitation),
		get("/reset/:reset_code", public, s.resetForm),
		post("/reset/:reset_code", public, s.resetPassword),
		get(ws+"/people", admin, s.listPeople),
		post(ws+"/people", admin, s.addMember),
		post(ws+"/people/:member/role", admin, s.setRole),
		post(ws+"/people/:member/reset", admin, s.issueReset),
		post(ws+"/people/:member/disable", admin, s.disableAccount),
		post(ws+"/people/:member/enable", admin, s.enableAccount),
		post(ws+"/people/:member/remove", admin, s.removeMember),
		post(ws+"/invitations", admin, s.invite),
		post(ws+"/invitations/:invitation/revoke", admin, s.revokeInvitation),
		get(ws+"/settings", admin, s.workspaceSettings),
		post(ws+"/settings", admin, s.renameWorkspace),
		post(ws+"/delete", admin, s.deleteWorkspace),
		get(ws+"/workspaces/new", admin, s.newWorkspaceForm),
		post(ws+"/workspaces/new", admin, s.createWorkspace),
		get(ws+"/tokens", annotator, s.listTokens),
		post(ws+"/tokens", annotator, s.createToken),
		post(ws+"/tokens/:token/revoke", annotator, s.revokeToken),

		// Models
		get(ws+"/models", analyst, s.listModels),
		post(ws+"/models/:model/test", analyst, s.testSavedModel),
		get(ws+"/models/new", admin, s.modelForm),
		post(ws+"/models/new", admin, s.saveModel),
		post(ws+"/models/new/try", admin, s.testModelForm),
		get(ws+"/models/:model", admin, s.modelForm),
		post(ws+"/models/:model", admin, s.saveModel),
		post(ws+"/models/:model/try", admin, s.testModelForm),
		post(ws+"/models/:model/delete", admin, s.deleteModel),

		// Sets
		get(ws+"/sets", analyst, s.listSets),
		get(ws+"/sets/new", analyst, s.newSetForm),
		get(ws+"/sets/template", analyst, s.downloadSetTemplate),
		post(ws+"/sets/new", analyst, s.receiveUpload).upload(eval.MaxSetBytes),
		get(ws+"/sets/uploads/:upload", analyst, s.withUpload(showUpload)),
		post(ws+"/sets/uploads/:upload", analyst, s.withUpload(previewUpload)),
		post(ws+"/sets/uploads/:upload/import", analyst, s.withUpload(importUpload)),
		post(ws+"/sets/uploads/:upload/cancel", analyst, s.withUpload(cancelImport)),
		post(ws+"/sets/uploads/:upload/discard", analyst, s.withUpload(discardUpload)),
		get(ws+"/sets/:set", analyst, s.showSet),
		get(ws+"/sets/:set/row", analyst, s.showSetRow),
		get(ws+"/sets/:set/download", analyst, s.downloadSet),
		post(ws+"/sets/:set/delete", analyst, s.deleteSet),

		// Applications
		get(ws+"/applications", analyst, s.listApplications),
		get(ws+"/applications/new", analyst, s.applicationForm),
		post(ws+"/applications/new", analyst, s.saveApplication),
		post(ws+"/applications/new/try", analyst, s.tryApplicationForm),
		get(ws+"/applications/:application", analyst, s.showApplication),
		post(ws+"/applications/:application/try", analyst, s.trySavedApplication),
		get(ws+"/applications/:application/edit", analyst, s.applicationForm),
		post(ws+"/applications/:application/edit", analyst, s.saveApplication),
		post(ws+"/applications/:application/edit/try", analyst, s.tryApplicationForm),
		post(ws+"/applications/:application/delete", analyst, s.deleteApplication),

		// Knowledge bases
		get(ws+"/knowledge", analyst, s.listKnowledgeBases),
		get(ws+"/knowledge/new", analyst, s.knowledgeBaseForm),
		post(ws+"/knowledge/new", analyst, s.saveKnowledgeBase),
		get(ws+"/knowledge/:base", analyst, s.showKnowledgeBase),
		get(ws+"/knowledge/:base/settings", analyst, s.knowledgeBaseForm),
		post(ws+"/knowledge/:base/settings", analyst, s.saveKnowledgeBase),
		post(ws+"/knowledge/:base/delete", analyst, s.deleteKnowledgeBase),
		post(ws+"/knowledge/:base/search", analyst, s.searchKnowledgeBase),
		post(ws+"/knowledge/:base/upload", analyst, s.uploadDocuments).upload(documentsUploadBytes),
		get(ws+"/knowledge/:base/documents/new", analyst, s.documentForm),
		post(ws+"/knowledge/:base/documents/new", analyst, s.saveDocument).upload(documentFormBytes),
		get(ws+"/knowledge/:base/documents/:document", analyst, s.showDocument),
		get(ws+"/knowledge/:base/documents/:document/edit", analyst, s.documentForm),
		post(ws+"/knowledge/:base/documents/:document/edit", analyst, s.saveDocument).upload(documentFormBytes),
		post(ws+"/knowledge/:base/documents/:document/delete", analyst, s.deleteDocument),

		// The task wizard. Each post carries the whole form, which names the draft if it edits one.
		get(ws+"/tasks/new", analyst, s.newTask),
		get(ws+"/tasks/:task/edit", analyst, s.editDraft),
		post(ws+"/tasks/new", analyst, s.wizard(s.editWizard)),
		get(ws+"/tasks/new/try", analyst, s.showTrialWaits),
		post(ws+"/tasks/new/try", analyst, s.wizard(s.tryWizard)),
		post(ws+"/tasks/new/draft", analyst, s.wizard(s.saveWizard)),
		post(ws+"/tasks/new/start", analyst, s.wizard(s.startWizard)),
		get(ws+"/templates", analyst, s.listTemplates),
		post(ws+"/templates", analyst, s.wizard(s.saveTemplate)),
		post(ws+"/templates/:template/delete", analyst, s.deleteTemplate),

		// The task list and its actions
		get(ws+"/tasks", annotator, s.listTasks),
		get(ws+"/tasks/:task/header", annotator, s.taskHeader),
		post(ws+"/tasks/:task/start", analyst, s.startDraft),
		post(ws+"/tasks/:task/suspend", analyst, s.suspendTask),
		post(ws+"/tasks/:task/resume", analyst, s.resumeTask),
		post(ws+"/tasks/:task/retry", analyst, s.retryTask),
		get(ws+"/tasks/:task/continue", analyst, s.continueForm),
		post(ws+"/tasks/:task/continue", analyst, s.continueOnTerms),
		get(ws+"/tasks/:task/part", analyst, s.openTaskPart),
		get(ws+"/tasks/:task/losses", analyst, s.taskLosses),
		post(ws+"/tasks/:task/delete", analyst, s.deleteTask),

		// Reports
		get(ws+"/tasks/:task", analyst, s.showReport),
		post(ws+"/tasks/:task/breakdown", analyst, s.saveBreakdown),
		post(ws+"/tasks/:task/pin", analyst, s.pinTask),
		post(ws+"/tasks/:task/unpin", analyst, s.unpinTask),
		get(ws+"/compare", analyst, s.compare),
		get(ws+"/applications/:application/trend", analyst, s.applicationTrend),

		// Exports and the bell. A file shows the machine's scores and the variants' names, so annotators get none.
		post(ws+"/tasks/:task/exports", analyst, s.startExport),
		get(ws+"/exports/:export", analyst, s.downloadExport),
		get(ws+"/notifications", analyst, s.listNotifications),
		post(ws+"/notifications/read", analyst, s.markRead),

		// Annotation
		get(ws+"/tasks/:task/rows", annotator, s.gridPage),
		get(ws+"/tasks/:task/rows/figures", annotator, s.gridFigures),
		get(ws+"/tasks/:task/rows/tags", annotator, s.gridTags),
		get(ws+"/tasks/:task/rows/values", annotator, s.gridValues),
		post(ws+"/tasks/:task/rows/search", annotator, s.prepareSearch),
		get(ws+"/tasks/:task/rows/set", analyst, s.saveSetForm),
		post(ws+"/tasks/:task/rows/set", analyst, s.saveRowsAsSet),
		get(ws+"/tasks/:task/rows/:position", annotator, s.focusPage),
		get(ws+"/tasks/:task/rows/:position/next", annotator, s.gridAfter),
		get(ws+"/tasks/:task/rows/:position/details", annotator, s.outputDetails),
		get(ws+"/tasks/:task/rows/:position/history", annotator, s.rowHistory),
		post(ws+"/tasks/:task/rows/:position/annotation", annotator, s.editAnnotation),
		get(ws+"/tasks/:task/guidelines", analyst, s.guidelinesForm),
		post(ws+"/tasks/:task/guidelines", analyst, s.saveGuidelines),
		get(ws+"/tasks/:task/reviews", annotator, s.listReviews),
		post(ws+"/tasks/:task/reviews", analyst, s.createReview),
		post(ws+"/tasks/:task/reviews/leave", analyst, s.leaveReviews),
		post(ws+"/tasks/:task/reviews/:queue/close", analyst, s.closeReview),
		post(ws+"/tasks/:task/reviews/:queue/delete", analyst, s.deleteReview),
		get(ws+"/tasks/:task/reviews/:queue", annotator, s.blindPage),
		get(ws+"/tasks/:task/reviews/:queue/:item", annotator, s.blindPage),
		post(ws+"/tasks/:task/reviews/:queue/:item", annotator, s.editBlind),

		// The JSON API, under /api/v1. A token names its user and its workspace.
		get(v1+"/openapi.yaml", public, serveOpenAPI),
		get(v1+"/models", analyst, apiListModels),
		get(v1+"/applications", analyst, apiListApplications),
		get(v1+"/knowledge-bases", analyst, apiListKnowledgeBases),
		get(v1+"/sets", analyst, apiListSets),
		post(v1+"/sets", analyst, s.apiUploadSet).upload(eval.MaxSetBytes),
		post(v1+"/check", analyst, s.apiCheck),
		get(v1+"/try", analyst, s.apiTrying),
		post(v1+"/try", analyst, s.apiTry),
		get(v1+"/tasks", annotator, s.apiListTasks),
		post(v1+"/tasks", analyst, s.apiCreateTask),
		get(v1+"/tasks/:task", annotator, s.apiShowTask),
		on(http.MethodPut, v1+"/tasks/:task", analyst, s.apiReplaceDraft),
		on(http.MethodDelete, v1+"/tasks/:task", analyst, s.apiDeleteTask),
		post(v1+"/tasks/:task/start", analyst, s.apiAction(s.jobs.StartDraft)),
		post(v1+"/tasks/:task/suspend", analyst, s.apiAction(s.jobs.Suspend)),
		get(v1+"/tasks/:task/changes", analyst, s.apiChanges),
		post(v1+"/tasks/:task/resume", analyst, s.apiContinue(s.jobs.Resume)),
		post(v1+"/tasks/:task/retry", analyst, s.apiContinue(s.jobs.Retry)),
		post(v1+"/tasks/:task/copy", analyst, s.apiCopyTask),
		post(v1+"/tasks/:task/rescore", analyst, s.apiRescore),
		get(v1+"/tasks/:task/summary", analyst, s.apiSummary),
		get(v1+"/tasks/:task/results", annotator, apiResults),
		post(v1+"/tasks/:task/annotations", annotator, apiAnnotate),
		get(v1+"/tasks/:task/reviews", analyst, apiListReviews),
		post(v1+"/tasks/:task/reviews/:queue/close", analyst, apiCloseReview),
		get(v1+"/tasks/:task/export", analyst, s.apiExport),
	}
}
