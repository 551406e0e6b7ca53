openapi: 3.1.0
info:
  title: Assay
  version: "1"
  description: >-
    A token acts as its owner, with their role, in the workspace where it was created. Replies may gain fields.
    Operations need the analyst role unless they say otherwise. Messages are English, whatever Accept-Language says.
servers: [{url: /api/v1}]
security: [{token: []}]

paths:
  /openapi.yaml:
    get:
      operationId: describe
      summary: This file. It needs no token.
      security: []
      responses:
        "200": {description: The description., content: {application/yaml: {}}}
        default: {$ref: "#/components/responses/Failure"}
  /models:
    get:
      operationId: listModels
      summary: List the models, without their keys.
      responses:
        "200":
          description: Every model, by name.
          content: {application/json: {schema: {$ref: "#/components/schemas/ModelList"}}}
        default: {$ref: "#/components/responses/Failure"}
  /applications:
    get:
      operationId: listApplications
      summary: List the applications, without their secrets.
      responses:
        "200":
          description: Every application, by name.
          content: {application/json: {schema: {$ref: "#/components/schemas/ApplicationList"}}}
        default: {$ref: "#/components/responses/Failure"}
    post:
      operationId: createApplication
      summary: Save a prompt or an HTTP service as an application.
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/NewApplication"}}}}
      responses:
        "201":
          description: The new application, without its secrets.
          content: {application/json: {schema: {$ref: "#/components/schemas/Application"}}}
        default: {$ref: "#/components/responses/Failure"}
  /knowledge-bases:
    get:
      operationId: listKnowledgeBases
      summary: List the knowledge bases.
      responses:
        "200":
          description: Every knowledge base, by name.
          content: {application/json: {schema: {$ref: "#/components/schemas/KnowledgeBaseList"}}}
        default: {$ref: "#/components/responses/Failure"}
    post:
      operationId: createKnowledgeBase
      summary: Create an empty knowledge base.
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/NewKnowledgeBase"}}}}
      responses:
        "201":
          description: The new knowledge base.
          content: {application/json: {schema: {$ref: "#/components/schemas/KnowledgeBase"}}}
        default: {$ref: "#/components/responses/Failure"}
  /knowledge-bases/{base}/documents:
    parameters: [{$ref: "#/components/parameters/base"}]
    get:
      operationId: listDocuments
      summary: List the documents by name, without their text.
      parameters:
        - {$ref: "#/components/parameters/page"}
        - {$ref: "#/components/parameters/per_page"}
      responses:
        "200":
          description: A page of documents.
          content: {application/json: {schema: {$ref: "#/components/schemas/DocumentList"}}}
        default: {$ref: "#/components/responses/Failure"}
    post:
      operationId: uploadDocuments
      summary: Send files and zips, which are read into documents in the background.
      requestBody: {required: true, content: {multipart/form-data: {schema: {$ref: "#/components/schemas/DocumentUpload"}}}}
      responses:
        "202":
          description: The files are saved. Ask for the reading until none is waiting.
          content: {application/json: {schema: {$ref: "#/components/schemas/Reading"}}}
        default: {$ref: "#/components/responses/Failure"}
  /knowledge-bases/{base}/documents/{document}:
    parameters:
      - {$ref: "#/components/parameters/base"}
      - {name: document, in: path, required: true, schema: {type: integer}}
    get:
      operationId: readDocument
      summary: Read a document, with its text as Markdown.
      responses:
        "200":
          description: The document.
          content: {application/json: {schema: {$ref: "#/components/schemas/Document"}}}
        default: {$ref: "#/components/responses/Failure"}
    delete:
      operationId: deleteDocument
      summary: Delete a document. Tasks that have started keep their own copy.
      responses:
        "204": {description: Deleted.}
        default: {$ref: "#/components/responses/Failure"}
  /knowledge-bases/{base}/reading:
    parameters: [{$ref: "#/components/parameters/base"}]
    get:
      operationId: readReading
      summary: See how far the latest uploads have been read.
      responses:
        "200":
          description: The files of the uploads since the last one that found none waiting.
          content: {application/json: {schema: {$ref: "#/components/schemas/Reading"}}}
        default: {$ref: "#/components/responses/Failure"}
    delete:
      operationId: stopReading
      summary: Stop reading the uploads, and forget them. The documents that were read stay.
      responses:
        "204": {description: Stopped.}
        default: {$ref: "#/components/responses/Failure"}
  /knowledge-bases/{base}/writings:
    parameters: [{name: base, in: path, required: true, schema: {type: integer}}]
    get:
      operationId: listWritings
      summary: List the jobs that write questions from this knowledge base, newest first.
      responses:
        "200":
          description: Every writing, without its questions.
          content: {application/json: {schema: {$ref: "#/components/schemas/WritingList"}}}
        default: {$ref: "#/components/responses/Failure"}
    post:
      operationId: startWriting
      summary: Have a model write test questions in the background. A request that was left unfinished goes on.
      requestBody:
        content: {application/json: {schema: {$ref: "#/components/schemas/NewWriting"}}}
      responses:
        "201": {$ref: "#/components/responses/Writing"}
        default: {$ref: "#/components/responses/Failure"}
  /knowledge-bases/{base}/writings/cost:
    parameters: [{name: base, in: path, required: true, schema: {type: integer}}]
    post:
      operationId: priceWriting
      summary: Say what writing would cost if every question passed the checks. No model is called.
      requestBody:
        content: {application/json: {schema: {$ref: "#/components/schemas/NewWriting"}}}
      responses:
        "200":
          description: The cost.
          content: {application/json: {schema: {$ref: "#/components/schemas/WritingCost"}}}
        default: {$ref: "#/components/responses/Failure"}
  /writings/{writing}:
    parameters: [{$ref: "#/components/parameters/writing"}]
    get:
      operationId: showWriting
      summary: Show a writing's progress and questions.
      responses:
        "200": {$ref: "#/components/responses/Writing"}
        default: {$ref: "#/components/responses/Failure"}
    delete:
      operationId: deleteWriting
      summary: Stop a writing, and delete it with its copies of passages. Its set stays.
      responses:
        "204":
          description: It has been deleted.
        default: {$ref: "#/components/responses/Failure"}
  /writings/{writing}/stop:
    parameters: [{$ref: "#/components/parameters/writing"}]
    post:
      operationId: stopWriting
      summary: Start no more calls, and put the questions so far in the set.
      responses:
        "200": {$ref: "#/components/responses/Writing"}
        default: {$ref: "#/components/responses/Failure"}
  /writings/{writing}/resume:
    parameters: [{$ref: "#/components/parameters/writing"}]
    post:
      operationId: resumeWriting
      summary: Write the questions that are missing.
      requestBody:
        description: A cap in place of the writing's. An empty cap removes it; without one, it stays.
        content:
          application/json:
            schema: {type: object, properties: {cap: {$ref: "#/components/schemas/Cap"}}}
      responses:
        "200": {$ref: "#/components/responses/Writing"}
        default: {$ref: "#/components/responses/Failure"}
  /writings/{writing}/questions/{question}:
    parameters:
      - {$ref: "#/components/parameters/writing"}
      - {name: question, in: path, required: true, schema: {type: integer}, description: The question's number.}
    post:
      operationId: reviewQuestion
      summary: Keep, edit or drop a question. The set changes with it.
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/QuestionDecision"}}}
      responses:
        "200": {$ref: "#/components/responses/Writing"}
        default: {$ref: "#/components/responses/Failure"}
  /sets:
    get:
      operationId: listSets
      summary: List the sets, newest first.
      parameters:
        - {$ref: "#/components/parameters/page"}
        - {$ref: "#/components/parameters/per_page"}
      responses:
        "200":
          description: A page of sets.
          content: {application/json: {schema: {$ref: "#/components/schemas/SetList"}}}
        default: {$ref: "#/components/responses/Failure"}
    post:
      operationId: uploadSet
      summary: Read an xlsx, CSV or JSONL file into a set, or start an empty set.
      requestBody:
        required: true
        content:
          multipart/form-data: {schema: {$ref: "#/components/schemas/Upload"}}
          application/json: {schema: {$ref: "#/components/schemas/EmptySet"}}
      responses:
        "200":
          description: The same file, read the same way, was a set already.
          content: {application/json: {schema: {$ref: "#/components/schemas/Set"}}}
        "201":
          description: The new set. Its name is numbered if another set had it.
          content: {application/json: {schema: {$ref: "#/components/schemas/Set"}}}
        default: {$ref: "#/components/responses/Failure"}
  /sets/{set}:
    parameters: [{$ref: "#/components/parameters/set"}]
    get:
      operationId: readSet
      summary: Read a set.
      parameters:
        - {$ref: "#/components/parameters/version"}
      responses:
        "200": {$ref: "#/components/responses/Set"}
        default: {$ref: "#/components/responses/Failure"}
    patch:
      operationId: editSet
      summary: Save an edit as a new version. An edit that changes nothing makes none.
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/SetEdit"}}}}
      responses:
        "200": {$ref: "#/components/responses/Set"}
        default: {$ref: "#/components/responses/Failure"}
    delete:
      operationId: deleteSet
      summary: Delete a set with all its versions. Tasks that were started on it keep their rows.
      responses:
        "204": {description: Deleted.}
        default: {$ref: "#/components/responses/Failure"}
  /sets/{set}/rows:
    parameters: [{$ref: "#/components/parameters/set"}]
    get:
      operationId: listSetRows
      summary: List a set's rows, in order.
      parameters:
        - {$ref: "#/components/parameters/version"}
        - {$ref: "#/components/parameters/page"}
        - {$ref: "#/components/parameters/per_page"}
      responses:
        "200":
          description: A page of rows.
          content: {application/json: {schema: {$ref: "#/components/schemas/SetRowList"}}}
        default: {$ref: "#/components/responses/Failure"}
  /sets/{set}/versions:
    parameters: [{$ref: "#/components/parameters/set"}]
    get:
      operationId: listSetVersions
      summary: List a set's versions, newest first.
      parameters:
        - {$ref: "#/components/parameters/page"}
        - {$ref: "#/components/parameters/per_page"}
      responses:
        "200":
          description: A page of versions.
          content: {application/json: {schema: {$ref: "#/components/schemas/SetList"}}}
        default: {$ref: "#/components/responses/Failure"}
  /sets/{set}/download:
    parameters: [{$ref: "#/components/parameters/set"}]
    get:
      operationId: downloadSet
      summary: Download version 0 as it was uploaded, or any other as a workbook.
      parameters:
        - {$ref: "#/components/parameters/version"}
      responses:
        "200": {description: The file., content: {application/octet-stream: {}}}
        default: {$ref: "#/components/responses/Failure"}
  /sets/{set}/restore:
    parameters: [{$ref: "#/components/parameters/set"}]
    post:
      operationId: restoreSet
      summary: Save an earlier version's rows, columns and roles as a new version.
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/SetRestore"}}}}
      responses:
        "200": {$ref: "#/components/responses/Set"}
        default: {$ref: "#/components/responses/Failure"}
  /sets/{set}/file:
    parameters: [{$ref: "#/components/parameters/set"}]
    post:
      operationId: changeSetByFile
      summary: Append a file's rows to a set, or replace the set's with them.
      parameters:
        - {name: mode, in: query, required: true, schema: {enum: [append, replace]}}
        - {name: preview, in: query, schema: {type: boolean, default: false}, description: Compare but save nothing.}
        - {name: version, in: query, schema: {type: integer}, description: The version that you saw. If there is a newer one the reply is 409.}
      requestBody: {required: true, content: {multipart/form-data: {schema: {$ref: "#/components/schemas/Upload"}}}}
      responses:
        "200":
          description: What the file changes.
          content: {application/json: {schema: {$ref: "#/components/schemas/FileChange"}}}
        default: {$ref: "#/components/responses/Failure"}
  /tasks/{task}/rows/{position}/reference:
    parameters: [{$ref: "#/components/parameters/task"}, {$ref: "#/components/parameters/position"}]
    post:
      operationId: fixReference
      summary: Give a task's row another reference, in a new version of its set.
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/FixedReference"}}}}
      responses:
        "200": {$ref: "#/components/responses/Set"}
        default: {$ref: "#/components/responses/Failure"}
  /tasks/{task}/rows/{position}/set:
    parameters: [{$ref: "#/components/parameters/task"}, {$ref: "#/components/parameters/position"}]
    post:
      operationId: addRowToSet
      summary: Add a task's row to a set, or to a new one.
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/RowToSet"}}}}
      responses:
        "200": {$ref: "#/components/responses/Set"}
        default: {$ref: "#/components/responses/Failure"}
  /earlier-results:
    post:
      operationId: uploadEarlierResults
      summary: Store a task's JSONL file, for a task with this spec to be compared with. Use it within an hour.
      requestBody:
        required: true
        content:
          multipart/form-data:
            schema:
              type: object
              required: [spec, file]
              properties:
                spec: {type: string, description: "The spec of the task to come, as JSON. It must be the first part."}
                file: {type: string, contentMediaType: application/jsonl}
      responses:
        "201":
          description: The id to give as against_file.
          content: {application/json: {schema: {type: object, required: [id], properties: {id: {type: integer}}}}}
        default: {$ref: "#/components/responses/Failure"}
  /check:
    post:
      operationId: checkSpec
      summary: Check a spec, calling no model and storing no task.
      parameters:
        - {$ref: "#/components/parameters/against"}
        - {$ref: "#/components/parameters/against_file"}
        - {$ref: "#/components/parameters/series"}
        - {$ref: "#/components/parameters/gates"}
        - {$ref: "#/components/parameters/reuse"}
      requestBody: {$ref: "#/components/requestBodies/Spec"}
      responses:
        "200":
          description: The spec with its names resolved and its defaults filled in.
          content: {application/json: {schema: {$ref: "#/components/schemas/Frozen"}}}
        default: {$ref: "#/components/responses/Failure"}
  /try:
    get:
      operationId: showTrials
      summary: Say what holds up your trials in progress.
      responses:
        "200":
          description: The models and services that they wait for, if any.
          content: {application/json: {schema: {$ref: "#/components/schemas/Trying"}}}
        default: {$ref: "#/components/responses/Failure"}
    post:
      operationId: trySpec
      summary: Run a spec on a few rows, storing no task. Closing the connection cancels it.
      parameters:
        - {name: rows, in: query, schema: {type: integer, minimum: 1, maximum: 100, default: 3}}
      requestBody: {$ref: "#/components/requestBodies/Spec"}
      responses:
        "200":
          description: Each prompt, output and score, and an estimate of the full run.
          content: {application/json: {schema: {$ref: "#/components/schemas/Trial"}}}
        default: {$ref: "#/components/responses/Failure"}
  /try/judge-checks:
    get:
      operationId: showTrialJudgeChecks
      summary: Say what checking a trial's judges on planted faults would cost, and what their last checks found. No model is called.
      parameters:
        - {name: trial, in: query, required: true, schema: {type: string}, description: The id of a recent trial of yours.}
        - {name: metric, in: query, schema: {type: string}, description: Show only the judge of this metric.}
        - {name: faults, in: query, schema: {type: array, items: {$ref: "#/components/schemas/Fault"}}, description: Price these faults for that judge.}
      responses:
        "200":
          description: Each judge.
          content: {application/json: {schema: {$ref: "#/components/schemas/JudgeChecks"}}}
        default: {$ref: "#/components/responses/Failure"}
    post:
      operationId: startTrialJudgeChecks
      summary: Check a trial's judges on planted faults. Sent again, it pays only for its errors and what it lacks.
      parameters:
        - {name: trial, in: query, required: true, schema: {type: string}, description: The id of a recent trial of yours.}
      requestBody:
        content: {application/json: {schema: {$ref: "#/components/schemas/NewJudgeCheck"}}}
      responses:
        "200":
          description: The checks, which have ended.
          content: {application/json: {schema: {$ref: "#/components/schemas/JudgeChecks"}}}
        default: {$ref: "#/components/responses/Failure"}
  /tasks:
    get:
      operationId: listTasks
      summary: List the tasks, newest first, without their specs. Viewers and annotators may, and get no drafts.
      parameters:
        - {$ref: "#/components/parameters/page"}
        - {$ref: "#/components/parameters/per_page"}
        - {name: q, in: query, schema: {type: string}, description: A part of the task's name or of a set's.}
        - {name: status, in: query, schema: {$ref: "#/components/schemas/Status"}}
        - {name: set, in: query, schema: {type: integer}, description: A set's id.}
        - {name: application, in: query, schema: {type: integer}, description: The id of the baseline's application.}
      responses:
        "200":
          description: A page of tasks.
          content: {application/json: {schema: {$ref: "#/components/schemas/TaskList"}}}
        default: {$ref: "#/components/responses/Failure"}
    post:
      operationId: createTask
      summary: Start a task, or save a draft.
      description: >-
        With continue, the latest task of the same name and work goes on if it has never run to its end. With retry,
        it also does if it ended with errors; with take-changes, even if the settings of its models or application differ.
        Otherwise, and with new, a new task starts, under a numbered name if need be.
      parameters:
        - {name: mode, in: query, schema: {enum: [start, draft, new, continue, retry, take-changes], default: start}}
        - {$ref: "#/components/parameters/against"}
        - {$ref: "#/components/parameters/against_file"}
        - {$ref: "#/components/parameters/series"}
        - {$ref: "#/components/parameters/gates"}
        - {$ref: "#/components/parameters/reuse"}
      requestBody: {$ref: "#/components/requestBodies/Spec"}
      responses:
        "200":
          description: The earlier task that is being continued.
          content: {application/json: {schema: {$ref: "#/components/schemas/Task"}}}
        "201": {$ref: "#/components/responses/Task"}
        default: {$ref: "#/components/responses/Failure"}
  /tasks/{task}:
    parameters: [{$ref: "#/components/parameters/task"}]
    get:
      operationId: readTask
      summary: Read a task. Viewers may. Annotators may, and get no cause, headline, source or spec.
      parameters:
        - name: wait
          in: query
          description: Seconds for which to hold the reply back until the task is at rest.
          schema: {type: integer, minimum: 0, maximum: 50, default: 0}
      responses:
        "200": {$ref: "#/components/responses/Task"}
        default: {$ref: "#/components/responses/Failure"}
    put:
      operationId: replaceDraft
      summary: Replace a draft's spec.
      parameters:
        - name: If-Match
          in: header
          description: The draft's ETag as you read it. If the draft has been saved since, the reply is 412.
          schema: {type: string}
      requestBody: {$ref: "#/components/requestBodies/Spec"}
      responses:
        "200": {$ref: "#/components/responses/Task"}
        default: {$ref: "#/components/responses/Failure"}
    delete:
      operationId: deleteTask
      summary: Delete a task in any state, with its results, and the annotations whose output no other task has.
      responses:
        "204": {description: Deleted.}
        default: {$ref: "#/components/responses/Failure"}
  /tasks/{task}/start:
    parameters: [{$ref: "#/components/parameters/task"}]
    post:
      operationId: startDraft
      summary: Start a draft.
      responses:
        "200": {$ref: "#/components/responses/Task"}
        default: {$ref: "#/components/responses/Failure"}
  /tasks/{task}/suspend:
    parameters: [{$ref: "#/components/parameters/task"}]
    post:
      operationId: suspendTask
      summary: Start no new call. Those in flight finish and are stored.
      responses:
        "200": {$ref: "#/components/responses/Task"}
        default: {$ref: "#/components/responses/Failure"}
  /tasks/{task}/changes:
    parameters: [{$ref: "#/components/parameters/task"}]
    get:
      operationId: listChanges
      summary: List what has changed since the task started, as far as it bears on the work that is left.
      parameters:
        - name: for
          in: query
          description: With retry, the errors count as work that is left.
          schema: {enum: [retry, resume], default: retry}
      responses:
        "200":
          description: The changes. There are none for a task that can be neither resumed nor retried.
          content: {application/json: {schema: {$ref: "#/components/schemas/ChangeList"}}}
        default: {$ref: "#/components/responses/Failure"}
  /tasks/{task}/resume:
    parameters: [{$ref: "#/components/parameters/task"}]
    post:
      operationId: resumeTask
      summary: Continue a task that stopped short of its end.
      requestBody: {$ref: "#/components/requestBodies/Terms"}
      responses:
        "200": {$ref: "#/components/responses/Task"}
        default: {$ref: "#/components/responses/Failure"}
  /tasks/{task}/retry:
    parameters: [{$ref: "#/components/parameters/task"}]
    post:
      operationId: retryTask
      summary: Make again the calls that ended in errors.
      requestBody: {$ref: "#/components/requestBodies/Terms"}
      responses:
        "200": {$ref: "#/components/responses/Task"}
        default: {$ref: "#/components/responses/Failure"}
  /tasks/{task}/copy:
    parameters: [{$ref: "#/components/parameters/task"}]
    post:
      operationId: copyTask
      summary: Make a new task from a task's spec.
      parameters:
        - {name: mode, in: query, schema: {enum: [draft, start], default: draft}}
      requestBody:
        content: {application/json: {schema: {$ref: "#/components/schemas/Copy"}}}
      responses:
        "201": {$ref: "#/components/responses/Task"}
        default: {$ref: "#/components/responses/Failure"}
  /tasks/{task}/rescore:
    parameters: [{$ref: "#/components/parameters/task"}]
    post:
      operationId: rescoreTask
      summary: Score a finished task's outputs with other scorers, in a new task.
      description: The spec has no sets, sample, app or compare.variants. Its name is optional.
      parameters:
        - {name: mode, in: query, schema: {enum: [start, draft], default: start}}
        - {$ref: "#/components/parameters/against"}
        - {$ref: "#/components/parameters/against_file"}
        - {$ref: "#/components/parameters/series"}
      requestBody: {$ref: "#/components/requestBodies/Spec"}
      responses:
        "201": {$ref: "#/components/responses/Task"}
        default: {$ref: "#/components/responses/Failure"}
  /tasks/{task}/pin:
    parameters: [{$ref: "#/components/parameters/task"}]
    post:
      operationId: pinTask
      summary: Make the task its application's reference. The summaries of later tasks then have against.
      responses:
        "200": {$ref: "#/components/responses/Task"}
        default: {$ref: "#/components/responses/Failure"}
  /tasks/{task}/unpin:
    parameters: [{$ref: "#/components/parameters/task"}]
    post:
      operationId: unpinTask
      summary: End the task's time as a reference.
      responses:
        "200": {$ref: "#/components/responses/Task"}
        default: {$ref: "#/components/responses/Failure"}
  /tasks/{task}/again:
    parameters: [{$ref: "#/components/parameters/task"}]
    get:
      operationId: priceTaskAgain
      summary: Say what differs since a finished task, and count the calls of running it again. It makes none.
      parameters:
        - {$ref: "#/components/parameters/rows"}
      responses:
        "200":
          description: The differences, and the price with and without reuse.
          content: {application/json: {schema: {$ref: "#/components/schemas/AgainOffer"}}}
        default: {$ref: "#/components/responses/Failure"}
    post:
      operationId: runTaskAgain
      summary: Run a finished task again, on the newest version of its sets, application and documents.
      parameters:
        - {$ref: "#/components/parameters/rows"}
        - name: reuse
          in: query
          description: Take over each output and verdict whose request is the same.
          schema: {type: boolean, default: false}
      responses:
        "201": {$ref: "#/components/responses/Task"}
        default: {$ref: "#/components/responses/Failure"}
  /tasks/{task}/schedule:
    parameters: [{$ref: "#/components/parameters/task"}]
    put:
      operationId: saveSchedule
      summary: Have a finished task run again at set times, or replace its schedule whole.
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/ScheduleSettings"}}}
      responses:
        "200":
          description: The schedule.
          content: {application/json: {schema: {$ref: "#/components/schemas/Schedule"}}}
        default: {$ref: "#/components/responses/Failure"}
  /schedules:
    get:
      operationId: listSchedules
      summary: List the schedules by name, each with its latest run.
      responses:
        "200":
          description: The schedules.
          content: {application/json: {schema: {$ref: "#/components/schemas/ScheduleList"}}}
        default: {$ref: "#/components/responses/Failure"}
  /schedules/{schedule}:
    parameters: [{$ref: "#/components/parameters/schedule"}]
    get:
      operationId: showSchedule
      summary: Give a schedule, with its latest 30 runs.
      responses:
        "200":
          description: The schedule.
          content: {application/json: {schema: {$ref: "#/components/schemas/Schedule"}}}
        default: {$ref: "#/components/responses/Failure"}
    delete:
      operationId: deleteSchedule
      summary: End a schedule. The tasks that it has started stay.
      responses:
        "204": {description: It has been deleted.}
        default: {$ref: "#/components/responses/Failure"}
  /schedules/{schedule}/run:
    parameters: [{$ref: "#/components/parameters/schedule"}]
    post:
      operationId: runSchedule
      summary: Make one run at once, even if the schedule is paused. The reply is 409 while a run is going.
      responses:
        "200":
          description: The schedule.
          content: {application/json: {schema: {$ref: "#/components/schemas/Schedule"}}}
        default: {$ref: "#/components/responses/Failure"}
  /schedules/{schedule}/accept:
    parameters: [{$ref: "#/components/parameters/schedule"}]
    post:
      operationId: acceptScheduledRun
      summary: Count the latest run as good although it is clearly worse, so that later ones are compared with it unless a task is pinned.
      parameters:
        - {name: run, in: query, required: true, description: The id of the latest run., schema: {type: integer}}
      responses:
        "200":
          description: The schedule.
          content: {application/json: {schema: {$ref: "#/components/schemas/Schedule"}}}
        default: {$ref: "#/components/responses/Failure"}
  /webhooks:
    get:
      operationId: listWebhooks
      summary: List the webhooks, without their URLs and secrets.
      responses:
        "200":
          description: The webhooks.
          content: {application/json: {schema: {$ref: "#/components/schemas/WebhookList"}}}
        default: {$ref: "#/components/responses/Failure"}
    post:
      operationId: createWebhook
      summary: Add a webhook. This needs an admin.
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/NewWebhook"}}}
      responses:
        "201":
          description: The webhook.
          content: {application/json: {schema: {$ref: "#/components/schemas/Webhook"}}}
        default: {$ref: "#/components/responses/Failure"}
  /webhooks/{webhook}:
    parameters: [{$ref: "#/components/parameters/webhook"}]
    put:
      operationId: replaceWebhook
      summary: Change a webhook, and send the alerts that wait for it. This needs an admin.
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/NewWebhook"}}}
      responses:
        "200":
          description: The webhook.
          content: {application/json: {schema: {$ref: "#/components/schemas/Webhook"}}}
        default: {$ref: "#/components/responses/Failure"}
    delete:
      operationId: deleteWebhook
      summary: Delete a webhook, with the alerts that wait for it. This needs an admin.
      responses:
        "204": {description: It has been deleted.}
        default: {$ref: "#/components/responses/Failure"}
  /webhooks/{webhook}/test:
    parameters: [{$ref: "#/components/parameters/webhook"}]
    post:
      operationId: testWebhook
      summary: Send a test message. This needs an admin.
      responses:
        "200":
          description: The webhook. It has a failure if the message did not arrive.
          content: {application/json: {schema: {$ref: "#/components/schemas/Webhook"}}}
        default: {$ref: "#/components/responses/Failure"}
  /tasks/{task}/summary:
    parameters: [{$ref: "#/components/parameters/task"}]
    get:
      operationId: readSummary
      summary: Read a task's report. Viewers may.
      responses:
        "200":
          description: The summary. A figure that does not exist is null.
          content: {application/json: {schema: {$ref: "#/components/schemas/Summary"}}}
        default: {$ref: "#/components/responses/Failure"}
  /tasks/{task}/results:
    parameters: [{$ref: "#/components/parameters/task"}]
    get:
      operationId: listResults
      summary: List the results in row order. Pages and the total count rows.
      description: >-
        Annotators may, and do not get the sample of a blind review that they have not finished.
        A viewer or an analyst gets every row, and can then score no more in that review.
      parameters:
        - {$ref: "#/components/parameters/page"}
        - {$ref: "#/components/parameters/per_page"}
      responses:
        "200":
          description: An item for each row of the page, each repeat and each variant.
          content: {application/json: {schema: {$ref: "#/components/schemas/ResultList"}}}
        default: {$ref: "#/components/responses/Failure"}
  /tasks/{task}/annotations:
    parameters: [{$ref: "#/components/parameters/task"}]
    post:
      operationId: annotate
      summary: Save your annotation in place of your last on that output. An empty one takes it back.
      description: Annotators may.
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/NewAnnotation"}}}
      responses:
        "200":
          description: The result that holds the annotation.
          content: {application/json: {schema: {$ref: "#/components/schemas/Result"}}}
        default: {$ref: "#/components/responses/Failure"}
  /tasks/{task}/reviews:
    parameters: [{$ref: "#/components/parameters/task"}]
    get:
      operationId: listReviews
      summary: List the blind reviews, oldest first, with each reviewer's progress.
      responses:
        "200":
          description: The reviews.
          content: {application/json: {schema: {$ref: "#/components/schemas/ReviewList"}}}
        default: {$ref: "#/components/responses/Failure"}
    post:
      operationId: createReview
      summary: Draw the random sample of a blind review. People score it in the browser.
      requestBody:
        content: {application/json: {schema: {$ref: "#/components/schemas/NewReview"}}}
      responses:
        "201":
          description: The review.
          content: {application/json: {schema: {$ref: "#/components/schemas/Review"}}}
        default: {$ref: "#/components/responses/Failure"}
  /tasks/{task}/reviews/{queue}/close:
    parameters:
      - {$ref: "#/components/parameters/task"}
      - {name: queue, in: path, required: true, description: The review's id., schema: {type: integer}}
    post:
      operationId: closeReview
      summary: End a blind review for good. Its scores are kept and become final, and annotators can see its rows.
      responses:
        "200":
          description: The review.
          content: {application/json: {schema: {$ref: "#/components/schemas/Review"}}}
        default: {$ref: "#/components/responses/Failure"}
  /tasks/{task}/judge-checks:
    parameters: [{$ref: "#/components/parameters/task"}]
    get:
      operationId: showJudgeChecks
      summary: Say what checking a finished task's judges on planted faults would cost, and what their last checks found. No model is called.
      parameters:
        - {name: metric, in: query, schema: {type: string}, description: Show only the judge of this metric.}
        - {name: faults, in: query, schema: {type: array, items: {$ref: "#/components/schemas/Fault"}}, description: Price these faults for that judge.}
      responses:
        "200":
          description: Each judge.
          content: {application/json: {schema: {$ref: "#/components/schemas/JudgeChecks"}}}
        default: {$ref: "#/components/responses/Failure"}
    post:
      operationId: startJudgeChecks
      summary: Check a finished task's judges on planted faults. Sent again, it pays only for its errors and what it lacks.
      requestBody:
        content: {application/json: {schema: {$ref: "#/components/schemas/NewJudgeCheck"}}}
      responses:
        "200":
          description: The checks have started. Follow them with showJudgeChecks until none is running.
          content: {application/json: {schema: {$ref: "#/components/schemas/JudgeChecks"}}}
        default: {$ref: "#/components/responses/Failure"}
  /tasks/{task}/judge:
    parameters: [{$ref: "#/components/parameters/task"}]
    get:
      operationId: showJudge
      summary: Show how a judge agrees with people on the tuning half of their labels, and the tries to improve it.
      parameters:
        - {$ref: "#/components/parameters/metric"}
        - name: try
          in: query
          description: The try whose judge to show, or -1 for the task's own. The default is the newest.
          schema: {type: integer}
        - {$ref: "#/components/parameters/page"}
        - {$ref: "#/components/parameters/per_page"}
      responses:
        "200":
          description: The judge, with one page of its disagreements.
          content: {application/json: {schema: {$ref: "#/components/schemas/Judge"}}}
        default: {$ref: "#/components/responses/Failure"}
  /tasks/{task}/judge/cost:
    parameters: [{$ref: "#/components/parameters/task"}]
    post:
      operationId: priceJudgeTry
      summary: Say what a try would cost. No model is called.
      parameters: [{$ref: "#/components/parameters/metric"}]
      requestBody:
        content: {application/json: {schema: {$ref: "#/components/schemas/NewJudgeTry"}}}
      responses:
        "200":
          description: The cost.
          content: {application/json: {schema: {$ref: "#/components/schemas/JudgeTryCost"}}}
        default: {$ref: "#/components/responses/Failure"}
  /tasks/{task}/judge/tries:
    parameters: [{$ref: "#/components/parameters/task"}]
    post:
      operationId: startJudgeTry
      summary: Start a try in the background. Sent again, it pays only for its errors and what it lacks.
      parameters: [{$ref: "#/components/parameters/metric"}]
      requestBody:
        content: {application/json: {schema: {$ref: "#/components/schemas/NewJudgeTry"}}}
      responses:
        "202":
          description: The try has been stored. Follow it with showJudge.
          content: {application/json: {schema: {$ref: "#/components/schemas/StartedJudgeTry"}}}
        default: {$ref: "#/components/responses/Failure"}
  /tasks/{task}/judge/stop:
    parameters: [{$ref: "#/components/parameters/task"}]
    post:
      operationId: stopJudgeTry
      summary: Stop the task's running try, if it has one. Its replies are kept.
      parameters: [{$ref: "#/components/parameters/metric"}]
      responses:
        "204":
          description: No more calls start.
        default: {$ref: "#/components/responses/Failure"}
  /tasks/{task}/judge/template:
    parameters: [{$ref: "#/components/parameters/task"}]
    post:
      operationId: saveJudgeTemplate
      summary: Save the judge of a finished try on the held-back half as a template.
      parameters: [{$ref: "#/components/parameters/metric"}]
      requestBody:
        content: {application/json: {schema: {$ref: "#/components/schemas/NewJudgeTemplate"}}}
      responses:
        "201":
          description: The template.
          content: {application/json: {schema: {$ref: "#/components/schemas/SavedJudgeTemplate"}}}
        default: {$ref: "#/components/responses/Failure"}
  /tasks/{task}/themes:
    parameters: [{$ref: "#/components/parameters/task"}, {$ref: "#/components/parameters/variant"}]
    get:
      operationId: showThemes
      summary: Show the themes of a variant's failures, and what reading more of them would cost. No model is called.
      parameters:
        - {name: model, in: query, schema: {type: string}, description: The saved model to price.}
        - {name: rows, in: query, schema: {type: integer, minimum: 1}, description: The number of failures to price.}
      responses:
        "200": {$ref: "#/components/responses/Themes"}
        default: {$ref: "#/components/responses/Failure"}
    post:
      operationId: findThemes
      summary: Have a model sort the failures into themes, or go on. Follow it with showThemes until it is not running.
      requestBody:
        content: {application/json: {schema: {$ref: "#/components/schemas/ThemeRequest"}}}
      responses:
        "200": {$ref: "#/components/responses/Themes"}
        default: {$ref: "#/components/responses/Failure"}
    delete:
      operationId: discardThemes
      summary: Discard the themes, with people's corrections.
      responses:
        "200": {$ref: "#/components/responses/Themes"}
        default: {$ref: "#/components/responses/Failure"}
  /tasks/{task}/themes/stop:
    parameters: [{$ref: "#/components/parameters/task"}, {$ref: "#/components/parameters/variant"}]
    post:
      operationId: stopThemes
      summary: Stop the reading. What has been read is kept.
      responses:
        "200": {$ref: "#/components/responses/Themes"}
        default: {$ref: "#/components/responses/Failure"}
  /tasks/{task}/themes/rename:
    parameters: [{$ref: "#/components/parameters/task"}, {$ref: "#/components/parameters/variant"}]
    post:
      operationId: renameTheme
      summary: Give a theme another name.
      requestBody:
        required: true
        content:
          application/json:
            schema: {type: object, required: [theme, name], properties: {theme: {type: string}, name: {type: string}}}
      responses:
        "200": {$ref: "#/components/responses/Themes"}
        default: {$ref: "#/components/responses/Failure"}
  /tasks/{task}/rows/{position}/theme:
    parameters:
      - {$ref: "#/components/parameters/task"}
      - {$ref: "#/components/parameters/position"}
      - {$ref: "#/components/parameters/variant"}
    post:
      operationId: correctTheme
      summary: Move a failing row to another theme, or to other. An annotator may.
      requestBody:
        required: true
        content: {application/json: {schema: {type: object, required: [theme], properties: {theme: {type: string}}}}}
      responses:
        "204": {description: It has been moved.}
        default: {$ref: "#/components/responses/Failure"}
  /tasks/{task}/links:
    parameters: [{$ref: "#/components/parameters/task"}]
    get:
      operationId: listReportLinks
      summary: List the open read-only links to the task's report, without their addresses.
      responses:
        "200":
          description: The links.
          content: {application/json: {schema: {$ref: "#/components/schemas/ReportLinkList"}}}
        default: {$ref: "#/components/responses/Failure"}
    post:
      operationId: createReportLink
      summary: Make a link that shows the report to anyone who has it.
      requestBody:
        content: {application/json: {schema: {$ref: "#/components/schemas/NewReportLink"}}}
      responses:
        "201":
          description: The link. Its url is given only this once.
          content: {application/json: {schema: {$ref: "#/components/schemas/ReportLink"}}}
        default: {$ref: "#/components/responses/Failure"}
  /tasks/{task}/links/{link}:
    parameters: [{$ref: "#/components/parameters/task"}, {name: link, in: path, required: true, schema: {type: integer}}]
    delete:
      operationId: revokeReportLink
      summary: Revoke a link.
      responses:
        "204": {description: It no longer opens.}
        default: {$ref: "#/components/responses/Failure"}
  /tasks/{task}/export:
    parameters: [{$ref: "#/components/parameters/task"}]
    get:
      operationId: exportTask
      summary: Download the results as they stand. The reply waits until the file is written. Viewers may.
      parameters:
        - name: format
          in: query
          description: html, md and xml (JUnit) hold only the summary.
          schema: {enum: [xlsx, csv, jsonl, html, md, xml], default: xlsx}
        - name: language
          in: query
          description: The tag of the language of what people read in the file, such as zh. jsonl is always English.
          schema: {type: string, default: en}
      responses:
        "200":
          description: The file.
          content:
            application/vnd.openxmlformats-officedocument.spreadsheetml.sheet: {}
            text/csv: {}
            application/x-ndjson: {}
            text/html: {}
            text/markdown: {}
            application/xml: {}
        default: {$ref: "#/components/responses/Failure"}

components:
  securitySchemes:
    token: {type: http, scheme: bearer}
  parameters:
    task: {name: task, in: path, required: true, schema: {type: integer}}
    metric: {name: metric, in: query, description: "A judged metric, or pairwise. The default is the primary one.", schema: {type: string}}
    variant: {name: variant, in: query, description: "A variant's name. The default is the baseline.", schema: {type: string}}
    schedule: {name: schedule, in: path, required: true, description: The id of the scheduled task., schema: {type: integer}}
    webhook: {name: webhook, in: path, required: true, schema: {type: integer}}
    base: {name: base, in: path, required: true, schema: {type: integer}}
    set: {name: set, in: path, required: true, schema: {type: integer}}
    writing: {name: writing, in: path, required: true, schema: {type: integer}}
    position: {name: position, in: path, required: true, schema: {type: integer, minimum: 0}}
    version: {name: version, in: query, schema: {type: integer, minimum: 0}, description: The default is the newest.}
    against:
      name: against
      in: query
      schema: {type: string}
      description: >-
        The name of a finished task to compare with. Or last: the newest of the series that succeeded and missed no gate.
    against_file: {name: against_file, in: query, schema: {type: integer}, description: An id from POST /earlier-results.}
    series:
      name: series
      in: query
      schema: {type: string}
      description: >-
        The series in which last looks, by default the spec's name. A task joins it if this is given, or with the modes
        new, continue, retry and take-changes.
    gates:
      name: gates
      in: query
      schema: {type: string}
      description: >-
        JSON such as {"min": {"correct": 0.8}, "no_regression": ["correct"]}. A task that misses one is never last.
    rows: {name: rows, in: query, schema: {type: integer, minimum: 1}, description: The size to which the task's sample grows.}
    reuse:
      name: reuse
      in: query
      description: The name of an earlier task, or "last". Each of its outputs and verdicts whose request is the same is taken over.
      schema: {type: string}
    page: {name: page, in: query, schema: {type: integer, minimum: 1, default: 1}}
    per_page: {name: per_page, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 100}}
  requestBodies:
    Spec:
      required: true
      description: A task file that names saved sets, models and knowledge bases. An unknown key is refused.
      content:
        application/json: {schema: {$ref: "#/components/schemas/Spec"}}
        application/yaml: {schema: {$ref: "#/components/schemas/Spec"}}
    Terms:
      description: >-
        A cap in place of the task's: an empty cap removes it; without one, it stays.
        And whether to take up what /changes lists: if that calls for a choice and there is none, the reply is 409.
      content:
        application/json:
          schema: {type: object, properties: {cap: {$ref: "#/components/schemas/Cap"}, changes: {enum: [take, ignore]}}}
  responses:
    Themes:
      description: The themes as they are now.
      content: {application/json: {schema: {$ref: "#/components/schemas/Themes"}}}
    Writing:
      description: The writing as it is now, with its questions.
      content: {application/json: {schema: {$ref: "#/components/schemas/Writing"}}}
    Set:
      description: A version of the set. After a save, the newest.
      content: {application/json: {schema: {$ref: "#/components/schemas/Set"}}}
    Task:
      description: The task as it is now.
      headers:
        ETag: {description: For a draft only. It changes with each save., schema: {type: string}}
      content: {application/json: {schema: {$ref: "#/components/schemas/Task"}}}
    Failure:
      description: >-
        401 no valid token; 403 role too low; 404; 409 wrong state; 412 saved by someone else since; 413 too large;
        422 bad input; 507 the server's disk is full or read-only.
      content: {application/json: {schema: {$ref: "#/components/schemas/Failure"}}}
  schemas:
    Status: {enum: [draft, queued, running, suspended, succeeded, failed]}
    Upload:
      type: object
      required: [file]
      properties:
        file: {type: string, contentMediaType: application/octet-stream}
        name: {type: string}
        sheet: {type: string}
        header_row: {type: integer}
        encoding: {type: string}
        rows_key: {type: string}
        passage_separator: {type: string, enum: [bar, blank_line]}
        turns: {type: string, enum: [last, each, text]}
        reference_list: {type: string, enum: [any, whole]}
        columns.query: {type: string}
        columns.reference: {type: string}
        columns.output: {type: string}
        columns.passages: {type: string}
        columns.history: {type: string}
        columns.conversation: {type: string}
        columns.tools: {type: string}
        columns.tool_calls: {type: string}
        columns.expected_tools: {type: string}
        columns.source: {type: string}
        columns.answerable: {type: string}
    Copy:
      type: object
      properties:
        name: {type: string}
    NewAnnotation:
      type: object
      required: [position]
      properties:
        position: {type: integer}
        variant: {type: string}
        repeat: {type: integer, minimum: 1, description: Required in a task with repeats.}
        rating: {enum: [good, bad]}
        scores: {type: object, additionalProperties: {type: [number, "null"]}}
        categories: {type: object, additionalProperties: {type: string}, description: "For each metric with categories, the name of the one chosen."}
        tags: {type: array, items: {type: string}}
        note: {type: string}
        correction: {type: string}
        best: {type: string}
    ModelList:
      type: object
      required: [items, total]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Model"}}
        total: {type: integer}
    ApplicationList:
      type: object
      required: [items, total]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Application"}}
        total: {type: integer}
    KnowledgeBaseList:
      type: object
      required: [items, total]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/KnowledgeBase"}}
        total: {type: integer}
    NewWriting:
      type: object
      properties:
        name: {type: string, description: The name of the set.}
        model: {type: string, description: Not needed if the workspace has only one.}
        count: {type: integer, minimum: 1, maximum: 500, default: 30}
        language: {type: string, description: "Such as Chinese. The default is that of each passage."}
        asker: {type: string, description: Who is asking.}
        examples: {type: array, maxItems: 10, items: {type: string}, description: Real questions whose style to follow.}
        cap: {$ref: "#/components/schemas/Cap"}
    WritingCost:
      type: object
      required: [calls, tokens, cost, embeds]
      properties:
        calls: {type: integer}
        tokens: {type: integer, description: An estimate.}
        cost: {type: [number, "null"], description: "An estimate, or null without prices."}
        embeds: {type: boolean, description: "The base's embedding model is called too, which the figures leave out."}
    WritingList:
      type: object
      required: [items, total]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Writing"}}
        total: {type: integer}
    Writing:
      type: object
      required: [id, knowledge_base_id, name, model, count, status, usage, written, rejected, set_id, created_at]
      properties:
        id: {type: integer}
        knowledge_base_id: {type: integer, description: 0 if the command read a folder.}
        name: {type: string}
        model: {type: string}
        count: {type: integer}
        language: {type: string}
        asker: {type: string}
        examples: {type: array, items: {type: string}}
        cap: {$ref: "#/components/schemas/Cap"}
        status: {enum: [running, suspended, succeeded, failed]}
        cause: {type: string, description: Why it stopped by itself.}
        stopping: {type: boolean, description: "It has been stopped, and calls are still in flight."}
        usage: {$ref: "#/components/schemas/Usage"}
        written: {type: integer, description: The questions that passed the checks. It can end below count.}
        rejected: {type: integer}
        set_id: {type: integer, description: 0 until it has ended or been stopped with a question.}
        created_at: {type: string, format: date-time}
        questions: {type: array, items: {$ref: "#/components/schemas/WrittenQuestion"}}
    WrittenQuestion:
      type: object
      required: [number, kind, state, query, reference, passages, in_set]
      properties:
        number: {type: integer}
        kind: {enum: [fact, two_passages, hurried, unanswerable]}
        state: {enum: [unchecked, rejected, new, kept, edited, dropped]}
        query: {type: string}
        reference: {type: string}
        passages: {type: array, items: {$ref: "#/components/schemas/QuotedPassage"}}
        keywords: {type: string, description: "What was searched for, to check that it is unanswerable."}
        rejection: {type: string, description: The check that it failed.}
        in_set: {type: boolean}
    QuotedPassage:
      type: object
      required: [text]
      properties:
        document: {type: string}
        heading: {type: string}
        page: {type: integer}
        text: {type: string}
        quote: {type: string, description: The part of the text that supports the reference.}
    QuestionDecision:
      type: object
      required: [state]
      properties:
        state: {enum: [kept, edited, dropped]}
        query: {type: string, description: Needed for an edit.}
        reference: {type: string, description: Needed for an edit.}
        answerable: {type: boolean, description: "For an edit: whether the documents answer it. The kind follows. Left out, it stays as it is."}
        seen:
          type: object
          description: >-
            The question that an edit started from. With it, only what differs from it is saved,
            and the reply is 409 if somebody else has changed the same text meanwhile.
          required: [query, reference, answerable]
          properties:
            query: {type: string}
            reference: {type: string}
            answerable: {type: boolean}
    ReviewList:
      type: object
      required: [items, total]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Review"}}
        total: {type: integer}
    Review:
      type: object
      required: [id, metric, state, rows, reviewers, done, total, people, created_at]
      properties:
        id: {type: integer}
        metric: {type: string}
        state: {enum: [open, finished, closed]}
        rows: {type: integer}
        reviewers: {type: integer, description: How many people should score each row.}
        done: {type: integer, description: "The reviews given, up to as many on each row as it needs."}
        total: {type: integer, description: The reviews needed.}
        people: {type: array, items: {$ref: "#/components/schemas/Reviewer"}}
        created_at: {type: string, format: date-time}
    Reviewer:
      type: object
      required: [user, done, put_off]
      properties:
        user: {type: string}
        done: {type: integer}
        put_off: {type: integer}
    NewReview:
      type: object
      properties:
        metric: {type: string, description: The default is the primary metric.}
        rows: {type: integer, default: 50}
        reviewers: {type: integer, default: 1}
    Judge:
      type: object
      required: [metric, model, tuning_labels, held_back_labels, held_back_uses, total_disagreements, withheld]
      properties:
        metric: {type: string}
        prompt: {type: string}
        model: {type: string}
        tuning_labels: {type: integer}
        held_back_labels: {type: integer}
        held_back_uses: {type: integer, description: The judges that have been run on the held-back half.}
        shortage: {$ref: "#/components/schemas/LabelShortage"}
        tuning: {$ref: "#/components/schemas/JudgeTry", description: "The try whose disagreements are listed. Its id is 0 for the task's own judge."}
        disagreements: {type: array, items: {$ref: "#/components/schemas/Disagreement"}}
        total_disagreements: {type: integer}
        withheld: {type: integer, description: The labelled outputs that a blind review keeps out of the list.}
        tries: {type: array, description: Newest first., items: {$ref: "#/components/schemas/JudgeTry"}}
    LabelShortage:
      type: object
      description: Present while there are too few labels for any try.
      required: [labelled, needed, review_rows]
      properties:
        labelled: {type: integer, description: The questions that have a label.}
        needed: {type: integer, description: The fewest further ones to label.}
        task_too_small: {type: boolean, description: The task has too few questions.}
        review_rows: {type: integer, description: "The size of a blind review that should be enough, or 0 if none can help."}
    Disagreement:
      type: object
      required: [position, variant, repeat, row, query, output, people]
      properties:
        position: {type: integer}
        variant: {type: integer, description: "An index: 0 is the baseline."}
        repeat: {type: integer, description: "An index, from 0."}
        row: {type: integer}
        query: {type: string}
        reference: {type: string}
        output: {type: string}
        baseline: {type: string, description: The output that the pairwise judge compared it with.}
        people: {type: string}
        notes: {type: array, items: {type: string}}
        judge: {type: string}
        reason: {type: string}
        error: {type: string}
        example: {type: boolean, description: The prompt has it as a worked example.}
    NewJudgeTry:
      type: object
      description: What it leaves out is as in the task's own judge.
      required: [kind]
      properties:
        kind: {enum: [tuning, held_back, proposal, draft], description: A draft only keeps the edits.}
        prompt: {type: string}
        model: {type: string}
        proposer: {type: string, description: The model that writes a proposal.}
        examples:
          type: array
          description: Disagreements to add to the prompt as worked examples.
          items: {type: object, properties: {position: {type: integer}, variant: {type: integer}, repeat: {type: integer}}}
    StartedJudgeTry:
      type: object
      required: [id]
      properties:
        id: {type: integer}
    Fault: {enum: [number, invented, other_answer, cut]}
    NewJudgeCheck:
      type: object
      properties:
        metric: {type: string, description: "Left out, every judge that has faults is checked."}
        faults:
          type: array
          items: {$ref: "#/components/schemas/Fault"}
          description: For a judge with a prompt of your own. Left out, they are those of its last check, or else of its spec.
        past_cap: {type: boolean, description: Let the check go on where the task's cap would stop it.}
    JudgeChecks:
      type: object
      required: [judges]
      properties:
        judges: {type: array, items: {$ref: "#/components/schemas/CheckedJudge"}}
    CheckedJudge:
      type: object
      required: [metric, built_in, spoiled, harmless, cost]
      properties:
        metric: {type: string}
        faults: {type: array, items: {$ref: "#/components/schemas/Fault"}}
        built_in: {type: boolean, description: "Assay knows this judge's faults, so they cannot be chosen."}
        obstacle: {type: string, description: Why no check can start.}
        spoiled: {type: integer, description: The spoiled copies that a check would judge.}
        harmless: {type: integer}
        cost: {$ref: "#/components/schemas/JudgeTryCost"}
        over_cap: {type: boolean, description: The task's cap would probably stop the check.}
        check: {$ref: "#/components/schemas/JudgeCheck"}
        spent: {$ref: "#/components/schemas/Usage", description: What the checks of a task's judge have cost so far.}
        error: {type: string, description: One of the errors that the check counts.}
        misses: {type: array, items: {$ref: "#/components/schemas/JudgeMiss"}}
        withheld: {type: integer, description: The misses that are left out until you have finished a blind review.}
    JudgeCheck:
      type: object
      required: [planted, caught, controls, kept]
      properties:
        planted: {type: integer, description: The spoiled copies that the judge scored.}
        caught: {type: integer, description: Those of them whose score fell.}
        controls: {type: integer, description: The harmless copies that the judge scored.}
        kept: {type: integer, description: Those of them whose score stayed.}
        errors: {type: integer, description: The copies that it failed to score. They are in no other count.}
        failed: {type: boolean, description: The judge got too many wrong to be relied on.}
        running: {type: boolean}
        cause: {type: string, description: Why the check stopped before its end.}
    JudgeMiss:
      type: object
      required: [set, row, query, original, copy, before, after]
      properties:
        fault: {$ref: "#/components/schemas/Fault", description: Left out for a harmless change.}
        set: {type: string}
        row: {type: integer}
        query: {type: string}
        original: {type: string}
        copy: {type: string}
        before: {type: number, description: The original's score.}
        after: {type: number, description: The copy's score.}
        category: {type: string, description: "The copy's category, if the judge has named ones."}
        reason: {type: string}
    Trust:
      type: object
      required: [metric, level, line]
      properties:
        metric: {type: string}
        level: {enum: [unchecked, checked, unreliable]}
        line: {type: string, description: "How far its judge has been checked, and what that showed."}
    JudgeTryCost:
      type: object
      required: [calls, tokens, cost]
      properties:
        calls: {type: integer}
        tokens: {type: integer, description: An estimate.}
        cost: {type: [number, "null"], description: "An estimate, or null without calls or prices."}
    JudgeTry:
      type: object
      required: [id, kind, status, model, done, total, usage]
      properties:
        id: {type: integer}
        kind: {enum: [tuning, held_back, proposal]}
        status: {enum: [running, suspended, succeeded, failed]}
        cause: {type: string}
        model: {type: string}
        prompt: {type: string}
        unchanged: {type: boolean, description: The judge is the task's own.}
        proposed: {type: string, description: The prompt that a proposal came up with.}
        done: {type: integer}
        total: {type: integer}
        usage: {$ref: "#/components/schemas/Usage"}
        comparison: {$ref: "#/components/schemas/JudgeComparison"}
        created_at: {type: string, format: date-time}
    JudgeComparison:
      type: object
      description: The task's judge (before) and the try's (after), by their agreement with people on the same outputs.
      required: [before, after, difference, verdict, examples]
      properties:
        before: {$ref: "#/components/schemas/JudgeAgreement"}
        after: {$ref: "#/components/schemas/JudgeAgreement"}
        difference: {$ref: "#/components/schemas/Estimate"}
        standing: {enum: [better, worse, unclear]}
        verdict: {type: string}
        examples: {type: integer, description: The labelled outputs that are left out as worked examples.}
    JudgeAgreement:
      type: object
      required: [labels, agreed, errors, mean, low, high, kappa]
      properties:
        labels: {type: integer}
        agreed: {type: integer}
        errors: {type: integer, description: They count as misses.}
        mean: {type: [number, "null"], description: agreed as a share of labels.}
        low: {type: [number, "null"]}
        high: {type: [number, "null"]}
        kappa: {type: [number, "null"]}
    NewJudgeTemplate:
      type: object
      required: [try, name]
      properties:
        try: {type: integer}
        name: {type: string}
    SavedJudgeTemplate:
      type: object
      required: [name]
      properties:
        name: {type: string}
        measured: {$ref: "#/components/schemas/MeasuredAgreement"}
    MeasuredAgreement:
      type: object
      required: [model, model_id, labels, agreement, low, high, uses]
      properties:
        model: {type: string}
        model_id: {type: string, description: The provider's name for the model.}
        labels: {type: integer}
        agreement: {type: number}
        low: {type: number}
        high: {type: number}
        uses: {type: integer, description: The judges that had been run on the held-back half.}
    SetList:
      type: object
      required: [items, total]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Set"}}
        total: {type: integer}
        next_page: {type: integer}
    TaskList:
      type: object
      required: [items, total]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Task"}}
        total: {type: integer}
        next_page: {type: integer}
    ResultList:
      type: object
      required: [items, total]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Result"}}
        total: {type: integer}
        next_page: {type: integer}
    Failure:
      type: object
      required: [error]
      properties:
        error: {type: string}
        problems: {type: array, items: {$ref: "#/components/schemas/Problem"}}
    Problem:
      type: object
      required: [message]
      properties:
        field: {type: string}
        message: {type: string}
    Set:
      type: object
      required: [id, name, file_name, size, hash, columns, roles, rows, created_at]
      properties:
        id: {type: integer}
        name: {type: string}
        file_name: {type: string}
        size: {type: integer}
        hash: {type: string}
        columns: {type: array, items: {type: string}}
        roles: {$ref: "#/components/schemas/Roles"}
        rows: {type: integer}
        list_references: {type: integer}
        reference_list: {type: string, enum: [any, whole]}
        without_reference: {$ref: "#/components/schemas/RowNumbers"}
        skipped: {$ref: "#/components/schemas/RowNumbers"}
        created_at: {type: string, format: date-time}
        notes: {type: array, items: {type: string}}
        existed: {type: boolean}
        version: {type: integer, description: It is 0 for the set as it began and rises with each save.}
        blank_roles: {$ref: "#/components/schemas/Roles", description: Roles whose column is blank so far.}
        former_names: {type: object, additionalProperties: {type: string}, description: Maps each name that a column has had to its present one.}
        last_number: {type: integer, description: The highest number that an edit has given a row.}
        change: {$ref: "#/components/schemas/SetChange"}
        by: {type: string, description: Who saved it. Only in a list of versions.}
        left_out: {type: array, items: {type: string}, description: The columns of an added task's row that the set lacks.}
    SetChange:
      type: object
      required: [changed, added, removed]
      properties:
        changed: {type: integer}
        added: {type: integer}
        removed: {type: integer}
        reordered: {type: boolean}
        added_columns: {type: array, items: {type: string}}
        removed_columns: {type: array, items: {type: string}}
        renamed_columns: {type: object, additionalProperties: {type: string}, description: Maps each old name to the new one.}
        roles: {type: boolean}
        renamed_from: {type: string}
        file: {type: string}
        restored: {type: integer}
    EmptySet:
      type: object
      required: [name]
      properties:
        name: {type: string}
        columns: {type: array, items: {type: string}, default: [query, reference]}
        roles: {$ref: "#/components/schemas/Roles"}
    Cells: {type: object, additionalProperties: {type: string}, description: Text by column.}
    SetRow:
      type: object
      required: [row, cells]
      properties:
        row: {type: integer, description: The row's number. Edits do not change it.}
        cells: {$ref: "#/components/schemas/Cells"}
    SetRowList:
      type: object
      required: [items, total]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/SetRow"}}
        total: {type: integer}
        next_page: {type: integer}
    SetEdit:
      type: object
      properties:
        version: {type: integer, description: The version that you saw. If there is a newer one the reply is 409.}
        name: {type: string}
        add_columns: {type: array, items: {type: string}}
        rename_columns: {type: object, additionalProperties: {type: string}, description: Maps a column to its new name.}
        roles: {$ref: "#/components/schemas/Roles", description: A dash leaves a role without a column.}
        reference_list: {type: string, enum: [any, whole]}
        change: {type: array, items: {$ref: "#/components/schemas/SetRow"}}
        delete: {type: array, items: {type: integer}, description: Row numbers.}
        add: {type: array, items: {$ref: "#/components/schemas/Cells"}}
        paste: {type: string, description: More rows as a spreadsheet copies them.}
    SetRestore:
      type: object
      required: [restore]
      properties:
        restore: {type: integer}
        version: {type: integer, description: The newest version that you saw.}
    FileChange:
      type: object
      description: The lists hold the first 20 rows of each kind. A changed row is given before and after.
      required: [change, set]
      properties:
        change: {$ref: "#/components/schemas/SetChange"}
        added: {type: array, items: {$ref: "#/components/schemas/SetRow"}}
        changed: {type: array, items: {type: array, items: {$ref: "#/components/schemas/SetRow"}}}
        removed: {type: array, items: {$ref: "#/components/schemas/SetRow"}}
        skipped: {$ref: "#/components/schemas/RowNumbers"}
        notes: {type: array, items: {type: string}}
        set: {$ref: "#/components/schemas/Set"}
    FixedReference:
      type: object
      properties:
        reference: {type: string, description: The default is the row's newest corrected answer.}
        version: {type: integer, description: The version of the set that you saw.}
    RowToSet:
      type: object
      properties:
        set: {type: integer, description: A set's id.}
        name: {type: string, description: The name of a new set. It counts only without set.}
        reference: {type: string, description: The default is the row's newest corrected answer or else its reference.}
    NewApplication:
      type: object
      description: The keys of an Application, with its secrets. It names no environment variable and no path.
      required: [name]
      allOf:
        - properties:
            name: {type: string}
            key: {type: string, writeOnly: true}
            secret_headers: {type: object, additionalProperties: {type: string}, writeOnly: true}
    Roles:
      type: object
      properties:
        query: {type: string}
        reference: {type: string}
        output: {type: string}
        passages: {type: string}
        history: {type: string}
        conversation: {type: string}
        tools: {type: string}
        tool_calls: {type: string}
        expected_tools: {type: string}
        source: {type: string}
        answerable: {type: string}
    RowNumbers:
      type: object
      required: [count, first]
      properties:
        count: {type: integer}
        first: {type: array, items: {type: integer}}
    NewKnowledgeBase:
      type: object
      required: [name]
      properties:
        name: {type: string}
        embedding_model: {type: string, description: The name of a model that adds search by meaning.}
    DocumentUpload:
      type: object
      required: [files]
      properties:
        files:
          type: array
          description: PDF, DOCX, HTML, Markdown, text, tables or zips. A file's name, with any folders, names its document.
          items: {type: string, contentMediaType: application/octet-stream}
        replace: {type: boolean, default: false, description: Whether a file replaces a document of its name.}
    Reading:
      type: object
      required: [waiting, added, refused, skipped, left_out]
      properties:
        waiting: {type: integer}
        added: {type: integer}
        refused: {type: integer}
        skipped: {type: integer, description: Files of other kinds in a folder or a zip.}
        left_out:
          type: array
          items:
            type: object
            required: [name, status]
            properties:
              name: {type: string}
              status: {enum: [refused, skipped]}
              problem: {type: string}
    DocumentList:
      type: object
      required: [items, total]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Document"}}
        total: {type: integer}
        next_page: {type: integer}
    Document:
      type: object
      required: [id, name, size, passages, updated_at]
      properties:
        id: {type: integer}
        name: {type: string}
        size: {type: integer, description: Bytes of text.}
        passages: {type: integer}
        updated_at: {type: string, format: date-time}
        text: {type: string}
    KnowledgeBase:
      type: object
      required: [id, name, documents, passages, size]
      properties:
        id: {type: integer}
        name: {type: string}
        embedding_model: {type: string}
        documents: {type: integer}
        passages: {type: integer}
        size: {type: integer}
    Task:
      type: object
      required: [id, name, status, progress, created_at]
      properties:
        id: {type: integer}
        name: {type: string}
        status: {$ref: "#/components/schemas/Status"}
        progress: {$ref: "#/components/schemas/Progress"}
        suspending: {type: boolean}
        queue_position: {type: integer}
        scoring: {type: integer, description: Outputs that have been made and wait for their scores.}
        seconds_left: {type: number}
        waiting: {type: array, items: {$ref: "#/components/schemas/Wait"}}
        created_at: {type: string, format: date-time}
        started_at: {type: string, format: date-time}
        finished_at: {type: string, format: date-time}
        cause: {type: string}
        headline: {type: number}
        source_id: {type: integer}
        pinned: {type: boolean, description: The task is its application's reference.}
        kept: {$ref: "#/components/schemas/Kept"}
        spec: {$ref: "#/components/schemas/Spec"}
        report_url: {type: string, description: The address of the report's page. A list of tasks leaves it out.}
        common_errors: {type: array, items: {$ref: "#/components/schemas/CommonError"}}
    CommonError:
      type: object
      description: One of the commonest errors of a task at rest. A list of tasks leaves them out.
      required: [source, message, count]
      properties:
        source: {type: string, description: "app, pairwise, or a scorer's name."}
        message: {type: string}
        count: {type: integer, description: The outputs that have it.}
    Kept:
      type: object
      description: What the task already held when it was last resumed, retried or continued.
      required: [outputs, finished]
      properties:
        outputs: {type: integer}
        finished: {type: integer, description: The outputs that were done without an error.}
    ChangeList:
      type: object
      required: [items, total]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Change"}}
        total: {type: integer}
    Change:
      type: object
      required: [kind, name, left, total]
      properties:
        kind: {enum: [model, app, scorer, task]}
        name: {type: string, description: "The model's, the variant's or the scorer's."}
        settings: {type: array, items: {$ref: "#/components/schemas/ChangedSetting"}}
        left: {type: integer, description: The outputs that would be made or scored with the change.}
        total: {type: integer, description: The outputs that use what has changed.}
        required: {type: boolean, description: "The old key is gone, so the change cannot be ignored."}
        problem: {type: string, description: Why the change cannot be taken up.}
    ChangedSetting:
      type: object
      required: [name, before, after]
      properties:
        name: {type: string}
        before: {type: string}
        after: {type: string}
        overridden_by:
          type: array
          description: The applications and scorers that set this parameter of the model themselves, and so keep their value.
          items:
            type: object
            required: [kind, name]
            properties:
              kind: {enum: [app, scorer]}
              name: {type: string}
    Trying:
      type: object
      properties:
        waiting: {type: array, items: {$ref: "#/components/schemas/Wait"}}
    Wait:
      type: object
      description: A model or service that holds calls up.
      required: [reason, message]
      properties:
        reason: {type: string, enum: [rate_limit, busy, away, own_limit]}
        seconds: {type: integer, description: What is left of a pause that the server asked for.}
        message: {type: string}
    Progress:
      type: object
      required: [total, done, errors]
      properties:
        total: {type: integer}
        done: {type: integer}
        errors: {type: integer}
    Spec:
      type: object
      properties:
        name: {type: string}
        sets: {type: [array, "null"], items: {type: string}}
        columns: {$ref: "#/components/schemas/Roles"}
        sheet: {type: string}
        header_row: {type: integer}
        encoding: {type: string}
        rows_key: {type: string}
        passage_separator: {type: string, enum: [bar, blank_line]}
        turns: {type: string, enum: [last, each, text]}
        reference_list: {type: string, enum: [any, whole]}
        sample: {type: integer}
        seed: {type: integer}
        repeats: {type: integer, minimum: 1, maximum: 10}
        models: {type: object, additionalProperties: {$ref: "#/components/schemas/Model"}}
        app: {$ref: "#/components/schemas/Application"}
        scorers: {type: array, items: {$ref: "#/components/schemas/Scorer"}}
        primary: {type: string}
        labels: {type: object, additionalProperties: {type: string}}
        breakdown: {type: string}
        language: {type: string, description: "The tag of the language of judges' reasons and of themes, such as zh. The default is en."}
        compare: {$ref: "#/components/schemas/Compare"}
        cap: {$ref: "#/components/schemas/Cap"}
    Model:
      type: object
      required: [base_url, model]
      properties:
        id: {type: integer, readOnly: true}
        name: {type: string, readOnly: true}
        has_key: {type: boolean, readOnly: true}
        base_url: {type: string}
        model: {type: string}
        api_key_env: {type: string}
        temperature: {type: number}
        top_p: {type: number}
        max_tokens: {type: integer}
        params: {type: object}
        concurrency: {type: integer}
        requests_per_minute: {type: integer}
        tokens_per_minute: {type: integer}
        timeout_seconds: {type: number}
        query_prefix: {type: string, description: Put before each query that the model embeds.}
        passage_prefix: {type: string, description: Put before each passage that the model embeds.}
        input_price: {type: number}
        output_price: {type: number}
        cached_input_price: {type: number}
    Application:
      type: object
      properties:
        id: {type: integer, readOnly: true}
        name: {type: string}
        has_secrets: {type: boolean, readOnly: true}
        kind: {enum: [prompt, http, recorded]}
        model: {type: string}
        params: {type: object}
        system: {type: string}
        prompt: {type: string}
        knowledge: {$ref: "#/components/schemas/Knowledge"}
        tools: {type: [array, string], description: "The tools that the model may call, as a list in OpenAI's form or as its JSON text."}
        column: {type: string}
        passages_column: {type: string}
        tool_calls_column: {type: string}
        url: {type: string}
        preset: {type: string}
        chat_id: {type: string}
        app_id: {type: string}
        method: {type: string}
        headers: {type: object, additionalProperties: {type: string}}
        api_key_env: {type: string}
        secret_headers_env: {type: object, additionalProperties: {type: string}}
        body: {type: string}
        answer_path: {type: string}
        passages_path: {type: string}
        sources_path: {type: string, description: "Where each passage's document is named. A preset needs none."}
        tool_calls_path: {type: string}
        usage_path: {type: string}
        events: {type: string}
        conversation_id_path: {type: string}
        answer_events: {type: string}
        end_marker: {type: string}
        concurrency: {type: integer}
        requests_per_minute: {type: integer}
        tokens_per_minute: {type: integer}
        timeout_seconds: {type: number}
    Knowledge:
      type: object
      properties:
        name: {type: string}
        path: {type: string}
        top_k: {type: integer}
        embedding_model: {type: string}
        version: {type: integer, readOnly: true}
    Scorer:
      type: object
      properties:
        name: {type: string}
        kind: {type: string, examples: [judge, rule, python, rag, retrieval, similarity, tools]}
        model: {type: string}
        params: {type: object}
        prompt: {type: string}
        template: {type: string}
        scale: {type: array, items: {type: number}}
        step: {type: number}
        categories: {type: object, additionalProperties: {type: number}}
        checklist: {oneOf: [{type: string}, {type: array, items: {type: string}}]}
        pass: {type: number}
        faults: {type: array, items: {type: string}}
        combine: {type: string}
        rules: {type: array, items: {$ref: "#/components/schemas/Rule"}}
        code: {type: string}
        references: {type: string}
        match: {type: string}
        order: {type: string}
        extra: {type: string}
    Rule:
      type: object
      properties:
        op:
          type: string
          description: >-
            One of equals, contains_word, contains, contains_any, contains_all, starts_with, ends_with, regex, length,
            number, choice, json, json_equals, json_field, latency, edit_similarity, token_f1, rouge_l, bleu and chrf.
        value:
          type: string
          description: Text, with variables such as {{reference}}. {{!name}} writes {{name}} as text.
        values: {type: array, items: {type: string}}
        not: {type: boolean}
        weight: {type: number}
        match_case: {type: boolean}
        match_space: {type: boolean}
        match_unicode: {type: boolean}
        ignore_case: {type: boolean}
        pick:
          type: string
          description: For number, one of answer (the marked result, or else the last number), first, last and any.
        min: {type: number}
        max: {type: number}
        unit: {type: string}
        tolerance: {type: number}
        threshold: {type: number}
        path:
          type: string
          description: For json_field, such as order.items[0].price, or $ for the whole output.
        schema: {}
    Compare:
      type: object
      properties:
        variants: {type: array, items: {$ref: "#/components/schemas/Variant"}}
        judge: {$ref: "#/components/schemas/PairwiseJudge"}
        mode: {type: string, readOnly: true, description: How the wizard shows the variants. It has no effect on the task.}
    Variant:
      type: object
      properties:
        name: {type: string}
        app: {$ref: "#/components/schemas/Application"}
        clear: {type: array, items: {type: string}}
    PairwiseJudge:
      type: object
      properties:
        model: {type: string}
        params: {type: object}
        prompt: {type: string}
        template: {type: string}
    Cap:
      type: object
      properties:
        cost: {type: number}
        tokens: {type: integer}
    Frozen:
      type: object
      required: [sets, columns, roles, rows, variants]
      properties:
        sets: {type: array, items: {$ref: "#/components/schemas/TaskSet"}}
        columns: {type: array, items: {type: string}}
        roles: {$ref: "#/components/schemas/Roles"}
        reference_list: {type: string, enum: [any, whole]}
        rows: {type: integer}
        seed: {type: integer}
        repeats: {type: integer}
        models: {type: object, additionalProperties: {$ref: "#/components/schemas/Model"}}
        variants: {type: array, items: {$ref: "#/components/schemas/Variant"}}
        scorers: {type: array, items: {$ref: "#/components/schemas/Scorer"}}
        metrics: {type: array, items: {$ref: "#/components/schemas/Metric"}}
        primary: {type: string}
        labels: {type: object, additionalProperties: {type: string}}
        judge: {$ref: "#/components/schemas/PairwiseJudge"}
        breakdown: {type: string}
        language: {type: string, description: Left out for English.}
        notes: {type: array, items: {type: string}}
        against:
          type: object
          required: [task_id, name]
          properties:
            task_id: {type: integer}
            name: {type: string}
            file: {type: boolean}
            changed_scorers: {type: array, items: {type: string}}
        reuses:
          type: object
          description: The task whose results are taken over.
          properties: {task_id: {type: integer}, name: {type: string}}
        looks: {type: integer, description: How many sizes a sample that grew has had.}
        draw: {type: string, description: "Set where the sample keeps an earlier task's rows, and equal for equal samples."}
        streams:
          type: object
          description: What a started task has learnt of each variant's streams.
          additionalProperties: {type: object, properties: {events: {type: string}, ends: {type: string}}}
    ScheduleList:
      type: object
      required: [items, total]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Schedule"}}
        total: {type: integer}
    Schedule:
      type: object
      required: [task_id, name, settings, runs]
      properties:
        task_id: {type: integer}
        name: {type: string}
        settings: {$ref: "#/components/schemas/ScheduleSettings"}
        next_at: {type: string, format: date-time, description: Absent while it is paused. In the past while a run is due.}
        runs: {type: array, items: {$ref: "#/components/schemas/ScheduledRun"}, description: Newest first.}
    ScheduleSettings:
      type: object
      required: [every, at, zone]
      properties:
        every: {enum: [hour, day, week]}
        at: {type: string, examples: ["06:30"], description: An hourly schedule uses only the minutes.}
        weekday: {type: string, examples: [monday], description: For a weekly schedule.}
        zone: {type: string, examples: [Europe/Berlin, UTC]}
        paused: {type: boolean}
        cap:
          $ref: "#/components/schemas/Cap"
          description: For each run. An empty cap means none. The default is the task's own, or else three times its tokens.
        min: {type: object, additionalProperties: {type: number}, description: "The mean that every variant must reach, by metric."}
        webhooks: {type: array, items: {type: integer}, description: The ids of those that are sent alerts.}
        always: {type: boolean, description: "Send an alert after every run, and not only when something is wrong."}
    ScheduledRun:
      type: object
      required: [id, started_at, result, good]
      properties:
        id: {type: integer}
        task_id: {type: integer, description: Absent if the run could not start.}
        started_at: {type: string, format: date-time}
        result: {enum: [running, passed, worse, below_minimum, failed, not_compared, suspended]}
        verdict: {type: string}
        good: {type: boolean, description: Later runs may be compared with this one.}
    WebhookList:
      type: object
      required: [items, total]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Webhook"}}
        total: {type: integer}
    WebhookKind: {enum: [slack, teams, discord, feishu, dingtalk, wecom, json]}
    Webhook:
      type: object
      required: [id, name, kind, waiting]
      properties:
        id: {type: integer}
        name: {type: string}
        kind: {$ref: "#/components/schemas/WebhookKind"}
        language: {type: string, description: Left out for English.}
        delivered_at: {type: string, format: date-time, description: When a message last arrived.}
        failure: {type: string, description: "Why the latest attempt failed, if it did."}
        waiting: {type: integer, description: The alerts that are still to be delivered.}
    NewWebhook:
      type: object
      required: [name, kind]
      properties:
        name: {type: string}
        kind: {$ref: "#/components/schemas/WebhookKind"}
        url: {type: string, writeOnly: true, description: "Left out of a change, the saved URL and secret are kept."}
        secret: {type: string, writeOnly: true, description: "Signs each message. json needs one; feishu and dingtalk can take one."}
        language: {type: string, description: "The tag of the alerts' language, such as zh. The default is en, or in a change the saved one."}
    AgainOffer:
      type: object
      required: [changes, rows, only_changed, everything]
      properties:
        changes: {type: array, items: {$ref: "#/components/schemas/Change"}}
        documents:
          type: object
          description: The names of the documents that were added, changed and removed.
          additionalProperties: {type: array, items: {type: string}}
        rows:
          type: object
          properties: {paired: {type: integer}, edited: {type: integer}, added: {type: integer}, removed: {type: integer}}
        only_changed: {$ref: "#/components/schemas/Price"}
        everything: {$ref: "#/components/schemas/Price"}
        scorers_upgraded: {type: boolean, description: "An earlier release gave the verdicts, so none is reused."}
    Price:
      type: object
      required: [calls, cost]
      properties:
        calls: {type: integer, description: If none fails or is made twice.}
        at_most: {type: boolean, description: "Some may be spared, where outputs or passages turn out the same."}
        embeds_documents: {type: boolean, description: "New passages are embedded first, with further calls."}
        cost: {type: number, description: "An estimate, without the unpriced calls."}
        unpriced: {type: integer}
    Reused:
      type: object
      description: What was taken over from an earlier task, which paid for it.
      required: [task, outputs, verdicts]
      properties:
        task: {type: string}
        outputs: {type: integer}
        verdicts: {type: integer}
        against: {$ref: "#/components/schemas/Reused", description: "The verdicts kept from the task that is compared with, if that is another."}
    TaskSet:
      type: object
      required: [id, name, file, hash, rows]
      properties:
        id: {type: integer}
        name: {type: string}
        file: {type: string}
        hash: {type: string}
        rows: {type: integer}
        order: {type: array, items: {type: integer}}
    Metric:
      type: object
      required: [name, scorer, min, max]
      properties:
        name: {type: string}
        scorer: {type: string}
        min: {type: number}
        max: {type: number}
        step: {type: number}
        pass: {type: number}
        categories: {type: object, additionalProperties: {type: number}, description: "The value of each category, in the order written."}
    Result:
      type: object
      required: [set, row, variant, columns, output, passages, scores, reasons, errors, latency_ms]
      properties:
        position: {type: integer}
        set: {type: string}
        row: {type: integer}
        variant: {type: string}
        repeat: {type: integer, minimum: 1, description: Only in a task with repeats.}
        columns: {type: object, additionalProperties: {type: string}}
        pending: {type: boolean}
        output: {type: string}
        reasoning: {type: string}
        passages: {type: array, items: {type: string}}
        sources:
          type: array
          description: Where each passage is from, in the same order. It is left out if no passage says.
          items:
            type: object
            properties:
              document: {type: string}
              heading: {type: string}
              page: {type: integer, minimum: 1}
        tool_calls: {type: array, items: {$ref: "#/components/schemas/ToolCall"}}
        history: {type: array, items: {$ref: "#/components/schemas/Message"}, description: What the variant saw before the query.}
        scores: {type: object, additionalProperties: {type: number}}
        categories: {type: object, additionalProperties: {type: string}, description: "For each metric with categories, the name of the one chosen."}
        reasons: {type: object, additionalProperties: {type: string}}
        errors: {type: object, additionalProperties: {type: string}}
        latency_ms: {type: [integer, "null"]}
        first_token_ms: {type: integer}
        input_tokens: {type: integer}
        output_tokens: {type: integer}
        cost: {type: number}
        details: {type: object, additionalProperties: {type: object}}
        rag: {$ref: "#/components/schemas/RAGDetail"}
        pairwise: {$ref: "#/components/schemas/Preference"}
        annotations: {type: array, items: {$ref: "#/components/schemas/Annotation"}}
    Message:
      type: object
      required: [role]
      properties:
        role: {type: string, enum: [system, user, assistant, tool]}
        content: {type: string}
        tool_calls: {type: array, items: {$ref: "#/components/schemas/ToolCall"}}
        tool_call_id: {type: string}
    ToolCall:
      type: object
      required: [name]
      properties:
        id: {type: string}
        name: {type: string}
        arguments: {type: string, description: "As the application wrote them, which may not be valid JSON."}
    RAGDetail:
      type: object
      required: [diagnosis]
      properties:
        claims: {type: array, items: {$ref: "#/components/schemas/Claim"}}
        no_claim: {type: array, items: {type: string}, description: The output's sentences that claim nothing.}
        refusal: {type: boolean}
        useful_passages: {type: array, items: {type: integer}}
        facts: {type: array, items: {$ref: "#/components/schemas/Fact"}}
        contradicts_reference: {type: boolean}
        diagnosis: {type: string}
    Claim:
      type: object
      required: [claim, evidence, supported]
      properties:
        claim: {type: string}
        evidence: {type: string}
        supported: {type: boolean}
        check: {type: string, description: The judge's reason.}
        span: {$ref: "#/components/schemas/Span"}
        evidence_spans: {type: array, items: {$ref: "#/components/schemas/PassageSpan"}}
    Fact:
      type: object
      required: [fact, in_passages, in_answer]
      properties:
        fact: {type: string}
        in_passages: {type: boolean}
        in_answer: {type: boolean}
        evidence: {type: string}
        evidence_spans: {type: array, items: {$ref: "#/components/schemas/PassageSpan"}}
    Span:
      type: object
      description: A stretch of the output, as offsets in bytes of UTF-8.
      required: [start, end]
      properties:
        start: {type: integer}
        end: {type: integer}
    PassageSpan:
      type: object
      description: A stretch of a passage, as offsets in bytes of UTF-8. Passages count from 1.
      required: [passage, start, end]
      properties:
        passage: {type: integer}
        start: {type: integer}
        end: {type: integer}
    Preference:
      type: object
      required: [outcome]
      properties:
        outcome: {type: string}
        flipped: {type: boolean}
        identical: {type: boolean}
        reason: {type: string}
    Annotation:
      type: object
      required: [user, created_at]
      properties:
        user: {type: string}
        blind: {type: boolean}
        rating: {type: string}
        scores: {type: object, additionalProperties: {type: number}}
        categories: {type: object, additionalProperties: {type: string}, description: "For each metric with categories, the name of the one chosen."}
        tags: {type: array, items: {type: string}}
        note: {type: string}
        correction: {type: string}
        best: {type: string}
        created_at: {type: string, format: date-time}
        followed: {type: boolean, description: "It was made in another task, on the same input and output."}
        from_task: {type: string, description: "That task's name, unless it has been deleted."}
    Trial:
      type: object
      required: [name, tried, estimate]
      properties:
        id: {type: string, description: Given if the trial has a judge that can be checked on planted faults.}
        name: {type: string}
        metrics: {type: array, items: {$ref: "#/components/schemas/Metric"}}
        tried: {type: array, items: {$ref: "#/components/schemas/Tried"}}
        estimate: {$ref: "#/components/schemas/TrialEstimate"}
    Tried:
      type: object
      required: [query, result, exchanges]
      properties:
        query: {type: string}
        result: {$ref: "#/components/schemas/Result"}
        exchanges:
          type: object
          additionalProperties: {type: [array, "null"], items: {$ref: "#/components/schemas/Exchange"}}
    Exchange:
      type: object
      required: [user, reply]
      properties:
        system: {type: string}
        user: {type: string}
        reply: {type: string}
    TrialEstimate:
      type: object
      required: [rows, app, judge, seconds]
      properties:
        rows: {type: integer}
        repeats: {type: integer}
        app: {$ref: "#/components/schemas/Usage"}
        judge: {$ref: "#/components/schemas/Usage"}
        seconds: {type: number}
    Usage:
      type: object
      properties:
        calls: {type: integer}
        input_tokens: {type: integer}
        output_tokens: {type: integer}
        cost: {type: number}
        uncounted: {type: integer}
        unpriced: {type: integer}
        estimated_tokens: {type: integer}
        estimated_cost: {type: number}
    Summary:
      type: object
      required: [name, status, rows, partial, progress, verdict, variants]
      properties:
        name: {type: string}
        status: {$ref: "#/components/schemas/Status"}
        cause: {type: string}
        rows: {type: integer}
        clusters: {type: integer, description: "The independent units that intervals count, if fewer than the rows."}
        repeats: {type: integer, description: "How often each row was asked, if more than once."}
        looks: {type: integer, description: How many sizes a sample that grew has had.}
        partial: {type: boolean}
        progress: {$ref: "#/components/schemas/Progress"}
        reused: {$ref: "#/components/schemas/Reused"}
        old_outputs: {type: integer, description: The outputs that a continued task kept from its earlier runs.}
        verdict: {$ref: "#/components/schemas/Verdict"}
        trust: {type: array, items: {$ref: "#/components/schemas/Trust"}, description: "One for each judged metric, the primary one first."}
        judge_checks: {type: object, additionalProperties: {$ref: "#/components/schemas/JudgeCheck"}, description: By metric.}
        against: {$ref: "#/components/schemas/Against"}
        primary: {type: string}
        metrics: {type: array, items: {$ref: "#/components/schemas/Metric"}}
        variants: {type: array, items: {$ref: "#/components/schemas/VariantSummary"}}
        findings_withheld: {type: boolean, description: The findings are left out because the token's owner has a blind review to finish.}
        ranking: {type: array, items: {type: string}}
        preferences: {$ref: "#/components/schemas/Preferences"}
        conversations: {$ref: "#/components/schemas/Conversations"}
        breakdown: {$ref: "#/components/schemas/Groups"}
        configuration: {type: array, items: {$ref: "#/components/schemas/Section"}}
        notes: {type: array, items: {type: string}}
        created_at: {type: string, format: date-time}
        finished_at: {type: string, format: date-time}
    Against:
      type: object
      description: The counts are left out while either task is unfinished, and once the earlier one is deleted.
      required: [task, metrics, verdict]
      properties:
        task: {type: string, description: "The name of the earlier task, or of its file."}
        file: {type: boolean}
        pinned: {type: boolean}
        paired: {type: integer, description: "The rows that both tasks have, without the edited ones."}
        edited: {type: integer}
        added: {type: integer}
        removed: {type: integer}
        metrics:
          type: object
          description: The baseline less the earlier baseline.
          additionalProperties: {$ref: "#/components/schemas/Difference"}
        variants:
          type: object
          description: The same for each other variant that both tasks have.
          additionalProperties: {type: object, additionalProperties: {$ref: "#/components/schemas/Difference"}}
        changed_scorers: {type: array, items: {type: string}, description: Their metrics are not compared.}
        verdict: {$ref: "#/components/schemas/Verdict"}
        changes: {type: array, items: {$ref: "#/components/schemas/Change"}}
        documents:
          type: object
          properties:
            added: {type: array, items: {type: string}}
            changed: {type: array, items: {type: string}}
            removed: {type: array, items: {type: string}}
    Verdict:
      type: object
      required: [headline]
      properties:
        headline: {type: string}
        warnings: {type: array, items: {type: string}, description: One for each judge that should not be relied on.}
        lines: {type: array, items: {type: string}, description: "The headline, a sentence at a time."}
        detail: {type: string}
        standing: {type: string}
        winner: {type: string}
        resolution: {$ref: "#/components/schemas/Resolution"}
    Resolution:
      type: object
      description: What a verdict of no clear difference leaves open.
      required: [could_hide, detects, rows_needed]
      properties:
        could_hide: {type: number, description: "The largest difference, either way, that the verdict's intervals allow."}
        detects: {type: number, description: "Five points, on the metric's scale."}
        rows_needed: {type: integer, description: About how many rows would detect that four times out of five.}
        grow_to: {type: integer, description: "The sample to run next, if the sets have more rows."}
    VariantSummary:
      type: object
      required: [name, answered, app_errors, errors, metrics, spending]
      properties:
        name: {type: string}
        answered: {type: integer}
        app_errors: {type: integer}
        errors: {type: integer}
        metrics: {type: object, additionalProperties: {$ref: "#/components/schemas/MetricSummary"}}
        versus_baseline: {type: object, additionalProperties: {$ref: "#/components/schemas/Difference"}}
        pairwise: {$ref: "#/components/schemas/Pairwise"}
        failures: {$ref: "#/components/schemas/Failures"}
        findings:
          type: array
          items: {$ref: "#/components/schemas/Finding"}
          description: At most five. The slices that the variant lost come first, then the rest by size. A running task has none.
        diagnoses: {$ref: "#/components/schemas/Diagnoses"}
        latency: {$ref: "#/components/schemas/Timing"}
        first_token: {$ref: "#/components/schemas/Timing"}
        spending: {$ref: "#/components/schemas/ReportedSpending"}
        ratings: {$ref: "#/components/schemas/Ratings"}
        tags: {type: array, items: {$ref: "#/components/schemas/Tag"}}
        noted: {type: integer, description: Outputs with a note.}
        corrected: {type: integer, description: Outputs with a corrected answer.}
    Failures:
      type: object
      description: The rows that failed the primary metric. An error is not a failure.
      required: [rows, below, filter]
      properties:
        rows: {type: integer}
        below: {type: number, description: The score that a row fails under.}
        filter: {type: string, description: The query that makes the task's Rows page list these rows.}
        examples: {type: array, items: {$ref: "#/components/schemas/Example"}, description: Given where there is no finding.}
    Finding:
      type: object
      description: A group of failing rows with something in common.
      required: [kind, value, rows, failed, share, sentence, filter]
      properties:
        kind: {type: string, description: "slice, lost_slice, repeated_output, diagnosis, unmet_check or theme. More kinds may be added."}
        trait: {type: string, description: "column, set, script, longer, shorter, turn, source, retrieved, output, diagnosis, unmet or theme."}
        column: {type: string}
        value: {type: string, description: What the rows share. Long text is cut short.}
        description: {type: string, description: A model's description of a theme.}
        read: {type: integer, description: "For a theme, the failures that were read, if not all were."}
        positions: {type: array, items: {type: integer}, description: The failed rows. Only the routes of themes give them.}
        rows: {type: integer, description: The scored rows that share it.}
        failed: {type: integer, description: "Those of them that failed or, in a lost_slice, are worse than the baseline's."}
        share: {type: number, description: "failed over read, or else over all of the variant's failures, or losses."}
        sentence: {type: string}
        filter: {type: string, description: The query that makes the task's Rows page list the failed rows.}
        examples: {type: array, items: {$ref: "#/components/schemas/Example"}}
        overlaps: {type: array, items: {$ref: "#/components/schemas/Finding"}, description: Other findings on much the same rows.}
    ThemeRequest:
      type: object
      properties:
        model: {type: string, description: "A saved model. The default is the last one used, or else a judge of the task."}
        rows: {type: integer, description: "The most failures to read, by default 1,000. Of more, a random sample is read."}
        cap: {$ref: "#/components/schemas/Cap"}
    Themes:
      type: object
      required: [variant, failures, read, errors, pending, corrected, themes, cost]
      properties:
        variant: {type: string}
        failures: {type: integer}
        read: {type: integer, description: "The failures that have a theme, or fit none."}
        errors: {type: integer, description: The failures on which the model gave no usable reply.}
        error: {type: string, description: One of those errors.}
        pending: {type: integer, description: The failures that wait to be read.}
        corrected: {type: integer, description: The rows that people moved.}
        themes: {type: array, items: {$ref: "#/components/schemas/Finding"}, description: "The largest first, and other last."}
        status: {$ref: "#/components/schemas/Status"}
        cause: {type: string, description: Why the reading stopped.}
        model: {type: string}
        spent: {$ref: "#/components/schemas/ReportedUsage"}
        obstacle: {type: string, description: Why no reading can start.}
        next: {$ref: "#/components/schemas/ThemeRequest"}
        cost: {$ref: "#/components/schemas/JudgeTryCost"}
    ReportLinkList:
      type: object
      required: [items, total]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/ReportLink"}}
        total: {type: integer}
    NewReportLink:
      type: object
      properties:
        note: {type: string, description: Who it is for. The link does not show it.}
        days: {type: integer, minimum: 1, maximum: 365, default: 7}
        shows: {$ref: "#/components/schemas/Shown"}
    ReportLink:
      type: object
      required: [id, note, shows, created_by, created_at, expires_at]
      properties:
        id: {type: integer}
        url: {type: string}
        note: {type: string}
        shows: {$ref: "#/components/schemas/Shown"}
        created_by: {type: string}
        created_at: {type: string, format: date-time}
        expires_at: {type: string, format: date-time}
    Shown:
      type: object
      description: What a link shows besides the verdict and the figures. Each is off unless it is true.
      properties:
        findings: {type: boolean}
        rows: {type: boolean}
        breakdowns: {type: boolean}
        prompts: {type: boolean}
        errors: {type: boolean}
    Example:
      type: object
      description: One failing row. Long text is cut short.
      required: [position, set, row, query, output]
      properties:
        position: {type: integer}
        set: {type: string}
        row: {type: integer}
        repeat: {type: integer, description: "The row's worst repeat, from 1."}
        query: {type: string}
        reference: {type: string}
        output: {type: string}
        baseline: {type: string, description: "The baseline's output, in a lost_slice."}
        reason: {type: string}
    ErrorRange:
      type: object
      description: The lowest and highest figure that the rows with errors allow. Given only if it reaches outside the interval.
      required: [low, high]
      properties:
        low: {type: number}
        high: {type: number}
    MetricSummary:
      type: object
      required: [mean, low, high, scored, errors]
      properties:
        mean: {type: [number, "null"]}
        low: {type: [number, "null"]}
        high: {type: [number, "null"]}
        scored: {type: integer}
        errors: {type: integer}
        skipped: {type: integer, description: "Rows to which the metric does not apply, such as those with an empty checklist."}
        error_range: {$ref: "#/components/schemas/ErrorRange"}
        pass: {$ref: "#/components/schemas/PassRate"}
        distribution: {type: array, items: {$ref: "#/components/schemas/Bin"}}
        people: {$ref: "#/components/schemas/People"}
        repeats: {$ref: "#/components/schemas/Repeats"}
    Repeats:
      type: object
      required: [complete, unstable, errors]
      properties:
        complete: {type: integer, description: Rows with a score in every repeat.}
        passed_every_time: {$ref: "#/components/schemas/PassRate"}
        unstable: {type: integer}
        errors: {type: integer, description: Outputs with an error in place of a score.}
    PassRate:
      type: object
      required: [mean, low, high, passed, failed]
      properties:
        mean: {type: [number, "null"]}
        low: {type: [number, "null"]}
        high: {type: [number, "null"]}
        passed: {type: integer}
        failed: {type: integer}
    Bin:
      type: object
      required: [label, low, high, count]
      properties:
        label: {type: string}
        low: {type: number}
        high: {type: number}
        count: {type: integer}
    People:
      type: object
      required: [reviewed, compared, disagreements, agreement, kappa, categories, confusion, alpha, overlap,
        coverage, reviewed_mean, blind]
      properties:
        reviewed: {type: integer}
        compared: {type: integer}
        disagreements: {type: integer}
        agreement: {type: [number, "null"]}
        kappa: {type: [number, "null"]}
        balanced_accuracy: {$ref: "#/components/schemas/Estimate"}
        categories: {type: array, items: {type: string}}
        confusion: {type: array, items: {type: array, items: {type: integer}}}
        alpha: {type: [number, "null"]}
        overlap: {type: integer}
        coverage: {type: number}
        reviewed_mean: {type: number}
        blind: {type: integer}
        corrected: {$ref: "#/components/schemas/Estimate"}
    Estimate:
      type: object
      required: [mean, low, high]
      properties:
        mean: {type: [number, "null"]}
        low: {type: [number, "null"]}
        high: {type: [number, "null"]}
    Difference:
      type: object
      required: [difference, low, high, paired, better, same, worse, adjusted_low, adjusted_high]
      properties:
        difference: {type: [number, "null"]}
        low: {type: [number, "null"]}
        high: {type: [number, "null"]}
        paired: {type: integer}
        better: {type: integer}
        same: {type: integer}
        worse: {type: integer}
        adjusted_low: {type: [number, "null"]}
        adjusted_high: {type: [number, "null"]}
        standing: {type: string}
        errors_could_explain: {type: boolean}
        p_value: {type: number}
        rows_needed: {type: integer}
        error_range: {$ref: "#/components/schemas/ErrorRange"}
    Pairwise:
      type: object
      required: [wins, ties, losses, errors, flipped, identical, flip_rate, net_win_rate, low, high, adjusted_low,
        adjusted_high]
      properties:
        wins: {type: integer}
        ties: {type: integer}
        losses: {type: integer}
        errors: {type: integer}
        flipped: {type: integer}
        identical: {type: integer}
        flip_rate: {type: [number, "null"]}
        net_win_rate: {type: [number, "null"]}
        low: {type: [number, "null"]}
        high: {type: [number, "null"]}
        adjusted_low: {type: [number, "null"]}
        adjusted_high: {type: [number, "null"]}
        standing: {type: string}
        errors_could_explain: {type: boolean}
        p_value: {type: number}
        rows_needed: {type: integer}
        error_range: {$ref: "#/components/schemas/ErrorRange"}
        people: {$ref: "#/components/schemas/Agreement"}
    Agreement:
      type: object
      required: [reviewed, compared, disagreements, agreement, kappa, categories, confusion]
      properties:
        reviewed: {type: integer}
        compared: {type: integer}
        disagreements: {type: integer}
        agreement: {type: [number, "null"]}
        kappa: {type: [number, "null"]}
        balanced_accuracy: {$ref: "#/components/schemas/Estimate"}
        categories: {type: array, items: {type: string}}
        confusion: {type: array, items: {type: array, items: {type: integer}}}
    Diagnoses:
      type: object
      required: [diagnosed, retrieval, generation, fine, counts]
      properties:
        diagnosed: {type: integer}
        retrieval: {type: integer}
        generation: {type: integer}
        fine: {type: integer}
        counts: {type: array, items: {$ref: "#/components/schemas/DiagnosisCount"}}
    DiagnosisCount:
      type: object
      required: [diagnosis, count]
      properties:
        diagnosis: {type: string}
        stage: {type: string}
        count: {type: integer}
    Timing:
      type: object
      required: [measured, median_ms, p95_ms]
      properties:
        measured: {type: integer}
        median_ms: {type: number}
        p95_ms: {type: number}
    ReportedSpending:
      type: object
      required: [app, judge]
      properties:
        app: {$ref: "#/components/schemas/ReportedUsage"}
        judge: {$ref: "#/components/schemas/ReportedUsage"}
    ReportedUsage:
      type: object
      required: [calls, input_tokens, output_tokens, cost, tokens_text, cost_text]
      properties:
        calls: {type: integer}
        input_tokens: {type: [integer, "null"]}
        output_tokens: {type: [integer, "null"]}
        cost: {type: [number, "null"]}
        uncounted: {type: integer}
        unpriced: {type: integer}
        tokens_text: {type: string}
        cost_text: {type: string}
    Ratings:
      type: object
      required: [good, bad, alpha, overlap]
      properties:
        good: {type: integer}
        bad: {type: integer}
        alpha: {type: [number, "null"]}
        overlap: {type: integer}
        versus_primary: {$ref: "#/components/schemas/Agreement"}
    Tag:
      type: object
      required: [tag, count]
      properties:
        tag: {type: string}
        count: {type: integer}
    Preferences:
      type: object
      required: [rows, best, ties]
      properties:
        rows: {type: integer}
        best: {type: array, items: {type: integer}}
        ties: {type: integer}
    Conversations:
      type: object
      required: [count, by_turn]
      properties:
        count: {type: integer}
        by_turn: {type: array, items: {$ref: "#/components/schemas/TurnScores"}}
        no_failed_turn: {type: array, items: {type: object, additionalProperties: {$ref: "#/components/schemas/Flawless"}}}
    TurnScores:
      type: object
      required: [turn, rows, variants]
      properties:
        turn: {type: integer}
        rows: {type: integer}
        variants: {type: array, items: {type: object, additionalProperties: {$ref: "#/components/schemas/Scores"}}}
    Flawless:
      type: object
      required: [mean, low, high, passed, failed, unscored]
      properties:
        mean: {type: [number, "null"]}
        low: {type: [number, "null"]}
        high: {type: [number, "null"]}
        passed: {type: integer}
        failed: {type: integer}
        unscored: {type: integer}
    Groups:
      type: object
      required: [column, groups]
      properties:
        column: {type: string}
        groups: {type: array, items: {$ref: "#/components/schemas/Group"}}
    Group:
      type: object
      required: [value, rows, variants]
      properties:
        value: {type: string}
        others: {type: integer}
        rows: {type: integer}
        variants: {type: array, items: {type: object, additionalProperties: {$ref: "#/components/schemas/Scores"}}}
    Scores:
      type: object
      required: [mean, low, high, scored, errors]
      properties:
        mean: {type: [number, "null"]}
        low: {type: [number, "null"]}
        high: {type: [number, "null"]}
        scored: {type: integer}
        errors: {type: integer}
    Section:
      type: object
      required: [title, settings]
      properties:
        title: {type: string}
        settings: {type: array, items: {$ref: "#/components/schemas/Setting"}}
    Setting:
      type: object
      required: [name, value]
      properties:
        name: {type: string}
        value: {type: string}
