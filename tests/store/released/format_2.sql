BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('2');
CREATE TABLE assignments (
	org_id VARCHAR(64) NOT NULL, 
	project_id VARCHAR(64) NOT NULL, 
	experiment_id VARCHAR(64) NOT NULL, 
	unit VARCHAR(64) NOT NULL, 
	episode_id VARCHAR(64) NOT NULL, 
	record JSON NOT NULL, 
	closed BOOLEAN NOT NULL, 
	created_at VARCHAR(32) NOT NULL, 
	PRIMARY KEY (project_id, experiment_id, unit), 
	FOREIGN KEY(project_id) REFERENCES projects (id)
);
INSERT INTO "assignments" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','exp-ee216cd19c5b','5609bbb0d09bccdc9afcf2843dba6345','95ec7ede-45a7-48d6-a874-78b282254312','{"treated": false, "share": 0.05, "centres": {"outcome": 0.5}, "scores": {"outcome": 0.0}, "episodes": {"outcome": "95ec7ede-45a7-48d6-a874-78b282254312"}, "closed": false}',0,'2027-01-02T13:32:32.414041+00:00');
INSERT INTO "assignments" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','exp-ee216cd19c5b','56da4759763fed9711ea145bba59b345','639c6490-60e4-46f0-ab05-a9d55f32e648','{"treated": false, "share": 0.05, "centres": {"outcome": 0.3333333333333333}, "scores": {"outcome": 1.0}, "episodes": {"outcome": "639c6490-60e4-46f0-ab05-a9d55f32e648"}, "closed": false}',0,'2027-01-02T13:32:32.421524+00:00');
INSERT INTO "assignments" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','exp-ee216cd19c5b','e5685df6161e71e36649908ff5e4200b','509e98be-58f2-43bd-a8eb-32f50cc0466e','{"treated": false, "share": 0.05, "centres": {"outcome": 0.5}, "scores": {"outcome": 0.0}, "episodes": {"outcome": "509e98be-58f2-43bd-a8eb-32f50cc0466e"}, "closed": false}',0,'2027-01-02T13:32:32.427182+00:00');
INSERT INTO "assignments" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','exp-ee216cd19c5b','313db66e4db78e6eb27ac149b30f0080','9ec70b5e-f702-46b6-a934-914cf467d0a1','{"treated": false, "share": 0.05, "centres": {"outcome": 0.4}, "scores": {"outcome": 1.0}, "episodes": {"outcome": "9ec70b5e-f702-46b6-a934-914cf467d0a1"}, "closed": false}',0,'2027-01-02T13:32:32.432777+00:00');
CREATE TABLE attempts (
	org_id VARCHAR(64) NOT NULL, 
	project_id VARCHAR(64) NOT NULL, 
	run VARCHAR(64) NOT NULL, 
	number INTEGER NOT NULL, 
	slug VARCHAR(64) NOT NULL, 
	iteration INTEGER NOT NULL, 
	stage VARCHAR(64) NOT NULL, 
	kept BOOLEAN NOT NULL, 
	reason TEXT NOT NULL, 
	gain DOUBLE, 
	rows INTEGER NOT NULL, 
	text_id VARCHAR(64), 
	reasoning_id VARCHAR(64), 
	from_traffic BOOLEAN NOT NULL, 
	created_at VARCHAR(32) NOT NULL, 
	PRIMARY KEY (project_id, run, number), 
	FOREIGN KEY(project_id) REFERENCES projects (id)
);
CREATE TABLE audit (
	id VARCHAR(64) NOT NULL, 
	org_id VARCHAR(64) NOT NULL, 
	project_id VARCHAR(64), 
	actor TEXT NOT NULL, 
	action VARCHAR(64) NOT NULL, 
	subject TEXT NOT NULL, 
	created_at VARCHAR(32) NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "audit" VALUES('035ea1b6-e002-4061-a611-da073a328e98','org_086376e275276b8643de',NULL,'operator','member.invite','admin@example.com as admin','2027-01-02T13:32:32.485183+00:00');
INSERT INTO "audit" VALUES('9c483522-98a3-4f77-a02d-6180d2971455','org_086376e275276b8643de',NULL,'admin@example.com','member.join','admin@example.com as admin','2027-01-02T13:32:32.489770+00:00');
INSERT INTO "audit" VALUES('c07c9a3c-ca88-4583-ae20-aca30cc6cf2e','org_086376e275276b8643de','prj_32adc3fba71ea7345db1','operator','token.issue','tok_5c56ed03d928353e as writer','2027-01-02T13:32:32.497843+00:00');
CREATE TABLE bookmarks (
	org_id VARCHAR(64) NOT NULL, 
	project_id VARCHAR(64) NOT NULL, 
	name TEXT NOT NULL, 
	value JSON NOT NULL, 
	PRIMARY KEY (project_id, name), 
	FOREIGN KEY(project_id) REFERENCES projects (id)
);
CREATE TABLE counters (
	org_id VARCHAR(64) NOT NULL, 
	project_id VARCHAR(64) NOT NULL, 
	lesson_id VARCHAR(64) NOT NULL, 
	n_hot_pos INTEGER NOT NULL, 
	n_hot_neg INTEGER NOT NULL, 
	n_warm_pos INTEGER NOT NULL, 
	n_warm_neg INTEGER NOT NULL, 
	n_cold_pos INTEGER NOT NULL, 
	n_cold_neg INTEGER NOT NULL, 
	legacy_helpful DOUBLE NOT NULL, 
	legacy_harmful DOUBLE NOT NULL, 
	clock BIGINT NOT NULL, 
	PRIMARY KEY (project_id, lesson_id), 
	FOREIGN KEY(project_id) REFERENCES projects (id)
);
INSERT INTO "counters" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-3d642bcf7885',0,0,0,0,3,8,0.0,0.0,31);
INSERT INTO "counters" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-4b848abbb1eb',0,0,2,9,0,0,0.0,0.0,31);
INSERT INTO "counters" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-2bb7fc3141ae',0,0,0,0,3,8,0.0,0.0,31);
INSERT INTO "counters" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-28ef8b975036',0,0,0,0,1,2,0.0,0.0,31);
INSERT INTO "counters" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-00408377fab9',0,0,0,0,1,2,0.0,0.0,31);
INSERT INTO "counters" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-8c193ccdee38',0,0,0,0,4,8,0.0,0.0,31);
INSERT INTO "counters" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-d50751e22b66',0,0,0,0,0,2,0.0,0.0,31);
INSERT INTO "counters" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-d649d3cfce6e',0,0,0,0,0,2,0.0,0.0,31);
INSERT INTO "counters" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-9c6bc821ce5f',0,0,0,0,0,2,0.0,0.0,31);
INSERT INTO "counters" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-045f37d4dd70',0,0,2,0,0,0,0.0,0.0,31);
INSERT INTO "counters" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-2f718e2dc493',0,0,2,0,0,0,0.0,0.0,31);
INSERT INTO "counters" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-be0417112a56',0,0,0,0,0,2,0.0,0.0,31);
INSERT INTO "counters" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-819fea15fd25',0,0,1,0,0,0,0.0,0.0,31);
CREATE TABLE credentials (
	id VARCHAR(64) NOT NULL, 
	hash VARCHAR(64) NOT NULL, 
	kind VARCHAR(64) NOT NULL, 
	name TEXT NOT NULL, 
	user_id VARCHAR(64), 
	org_id VARCHAR(64), 
	project_id VARCHAR(64), 
	role VARCHAR(64), 
	device_id VARCHAR(64), 
	details JSON NOT NULL, 
	created_at VARCHAR(32) NOT NULL, 
	expires_at VARCHAR(32), 
	used_at VARCHAR(32), 
	revoked_at VARCHAR(32), 
	PRIMARY KEY (id)
);
INSERT INTO "credentials" VALUES('tok_3234b0c3b3b59a3c','b8dfe4d4e699352ca2b6bbf542223848ebdfbf2fbf2b94944145826ec751b5fc','invite','admin@example.com',NULL,'org_086376e275276b8643de',NULL,'admin',NULL,'{"by": "operator"}','2027-01-02T13:32:32.485739+00:00','2027-01-09T13:32:32.485745+00:00',NULL,'2027-01-02T13:32:32.487907+00:00');
INSERT INTO "credentials" VALUES('tok_73e2b41c36cb39c4','e7a4a82a4e6a6481baf336f635b8e76d9daeaadad9c25dce999240a29088f741','browser','','usr_a48221bde8467fc0ddf7',NULL,NULL,NULL,NULL,'{}','2027-01-02T13:32:32.489967+00:00','2027-02-01T13:32:32.489972+00:00',NULL,NULL);
INSERT INTO "credentials" VALUES('tok_ffc9918f4e9a8e0f','fbb8194283bba349da1a222a010a083bd0bd5e740ff2f40c2bfd7164658f3d0a','device','VMNF-MJZG','usr_a48221bde8467fc0ddf7',NULL,NULL,NULL,'dev_83fdccb43bb13472','{"client": "cli", "name": "cli"}','2027-01-02T13:32:32.491104+00:00','2027-01-02T13:42:32.491109+00:00',NULL,'2027-01-02T13:32:32.494044+00:00');
INSERT INTO "credentials" VALUES('tok_5304acdf76bdb3ec','77be5af8b5bdee003b587497773ea015f1f6f6c03c8d0a27a73d753b0705a984','access','','usr_a48221bde8467fc0ddf7',NULL,NULL,NULL,'dev_83fdccb43bb13472','{}','2027-01-02T13:32:32.494835+00:00','2027-01-04T13:32:32.494842+00:00',NULL,NULL);
INSERT INTO "credentials" VALUES('tok_195af4c50a7147f8','55648ee4989c9255bffb950add4d0677a35edc4325b0fb77ee579c620f563211','refresh','','usr_a48221bde8467fc0ddf7',NULL,NULL,NULL,'dev_83fdccb43bb13472','{}','2027-01-02T13:32:32.495120+00:00','2027-02-01T13:32:32.495123+00:00',NULL,NULL);
INSERT INTO "credentials" VALUES('tok_5c56ed03d928353e','b1bb3070e2c15dcd2d4186a09ed286597590b1df6cbc6402efb4eb42783ea72d','service','service',NULL,'org_086376e275276b8643de','prj_32adc3fba71ea7345db1','writer',NULL,'{}','2027-01-02T13:32:32.497576+00:00',NULL,'2027-01-02T13:32:32.612837+00:00',NULL);
CREATE TABLE deliveries (
	org_id VARCHAR(64) NOT NULL, 
	project_id VARCHAR(64) NOT NULL, 
	id VARCHAR(64) NOT NULL, 
	webhook_id VARCHAR(64) NOT NULL, 
	event VARCHAR(64) NOT NULL, 
	data JSON NOT NULL, 
	attempts INTEGER NOT NULL, 
	due_at DOUBLE, 
	problem TEXT, 
	created_at VARCHAR(32) NOT NULL, 
	PRIMARY KEY (project_id, id, webhook_id), 
	FOREIGN KEY(project_id) REFERENCES projects (id)
);
CREATE TABLE devices (
	user_id VARCHAR(64) NOT NULL, 
	id VARCHAR(64) NOT NULL, 
	name TEXT NOT NULL, 
	clients JSON NOT NULL, 
	created_at VARCHAR(32) NOT NULL, 
	used_at VARCHAR(32) NOT NULL, 
	PRIMARY KEY (user_id, id)
);
INSERT INTO "devices" VALUES('usr_a48221bde8467fc0ddf7','dev_83fdccb43bb13472','cli','["cli"]','2027-01-02T13:32:32.494044+00:00','2027-01-02T13:32:32.494044+00:00');
CREATE TABLE effects (
	org_id VARCHAR(64) NOT NULL, 
	project_id VARCHAR(64) NOT NULL, 
	lesson_id VARCHAR(64) NOT NULL, 
	proven BOOLEAN NOT NULL, 
	figures JSON NOT NULL, 
	created_at VARCHAR(32) NOT NULL, 
	PRIMARY KEY (project_id, lesson_id), 
	FOREIGN KEY(project_id) REFERENCES projects (id)
);
INSERT INTO "effects" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-8c193ccdee38',0,'{"revision": 1, "effect": {"verdict": "unproven", "gain": null, "low": -1.0, "high": 1.0, "shown": 1, "withheld": 0, "mean_with": 1.0, "mean_without": null, "evidence_for": 1.016736111111111, "evidence_against": 0.9916319444444445, "uneven": false, "more_tasks": 777, "planned_gap": 0.1}}','2027-01-02T13:32:32.455032+00:00');
INSERT INTO "effects" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-28ef8b975036',0,'{"revision": 1, "effect": {"verdict": "unproven", "gain": null, "low": -1.0, "high": 1.0, "shown": 1, "withheld": 0, "mean_with": 1.0, "mean_without": null, "evidence_for": 1.016736111111111, "evidence_against": 0.9916319444444445, "uneven": false, "more_tasks": 777, "planned_gap": 0.1}}','2027-01-02T13:32:32.455032+00:00');
INSERT INTO "effects" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-00408377fab9',0,'{"revision": 1, "effect": {"verdict": "unproven", "gain": null, "low": -1.0, "high": 1.0, "shown": 1, "withheld": 0, "mean_with": 1.0, "mean_without": null, "evidence_for": 1.016736111111111, "evidence_against": 0.9916319444444445, "uneven": false, "more_tasks": 777, "planned_gap": 0.1}}','2027-01-02T13:32:32.455032+00:00');
INSERT INTO "effects" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','',0,'{"measuring": true, "holdout_rate": 0.1, "false_discovery_rate": 0.05, "tasks": 1, "waiting": 0, "daily_tasks": 1.0, "playbook": {"verdict": "unproven", "gain": null, "low": -1.0, "high": 1.0, "shown": 1, "withheld": 0, "mean_with": 1.0, "mean_without": null, "evidence_for": 1.016736111111111, "evidence_against": 0.9916319444444445, "uneven": false, "more_tasks": 634, "planned_gap": 0.1}, "lessons": [], "assessed_at": "2027-01-02T13:32:32.455032+00:00", "retired": []}','2027-01-02T13:32:32.455032+00:00');
CREATE TABLE episodes (
	org_id VARCHAR(64) NOT NULL, 
	project_id VARCHAR(64) NOT NULL, 
	id VARCHAR(64) NOT NULL, 
	source VARCHAR(64) NOT NULL, 
	input_id VARCHAR(64) NOT NULL, 
	version INTEGER NOT NULL, 
	session TEXT, 
	user VARCHAR(64), 
	details_id VARCHAR(64), 
	created_at VARCHAR(32) NOT NULL, 
	PRIMARY KEY (project_id, id), 
	FOREIGN KEY(project_id) REFERENCES projects (id)
);
INSERT INTO "episodes" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','e8a6e1aa-c78f-44c5-a4a1-1f8e9d4ba1f1','train','482302d406973cee97651fc269f738c6',0,NULL,NULL,NULL,'2027-01-02T13:32:32.347056+00:00');
INSERT INTO "episodes" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','40034367-f63a-4124-a2e3-b781a83be1c1','train','aefc6808ba25ccfb38e77a3b253deaf9',0,NULL,NULL,NULL,'2027-01-02T13:32:32.347070+00:00');
INSERT INTO "episodes" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','0fdba940-42f3-49ed-ab7e-addd2f052584','train','cbeaf4d59e348ebcc437f6f778b99fc0',0,NULL,NULL,NULL,'2027-01-02T13:32:32.347076+00:00');
INSERT INTO "episodes" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','2bfeb58d-2bfe-4198-a014-e27a42040755','train','a669dc0c25aaf4eb33642778457bc5a9',0,NULL,NULL,NULL,'2027-01-02T13:32:32.347080+00:00');
INSERT INTO "episodes" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','06280d60-7d35-494d-a680-c17e37108de0','train','1ee4a68e2e15e3994ea5614469630e75',0,NULL,NULL,NULL,'2027-01-02T13:32:32.347085+00:00');
INSERT INTO "episodes" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','36097804-da51-4b88-ae58-22fdb6ada9a2','train','dc76feb63bd06dd31f77bb7e275efbde',0,NULL,NULL,NULL,'2027-01-02T13:32:32.347089+00:00');
INSERT INTO "episodes" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','22d9b430-b383-4467-a43a-a322679db9a6','train','a22cd7fc34241d5b67f9fb03838a851a',0,NULL,NULL,NULL,'2027-01-02T13:32:32.347094+00:00');
INSERT INTO "episodes" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','a7778b1c-a997-47fe-a1c8-135b0ba8a093','train','731528f2cadd432442d79fa61c160b01',0,NULL,NULL,NULL,'2027-01-02T13:32:32.347101+00:00');
INSERT INTO "episodes" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','999a087b-f31c-47a7-a110-272c0334eab8','train','a0494a74ac04389c399be4630aa9e466',0,NULL,NULL,NULL,'2027-01-02T13:32:32.347106+00:00');
INSERT INTO "episodes" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','b3c330bb-13dd-407b-a0d8-dde24fc896d1','train','314c9c8621f43daa020ef1fbb0bba09d',0,NULL,NULL,NULL,'2027-01-02T13:32:32.347111+00:00');
INSERT INTO "episodes" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','d6b0e8e5-0ab3-49ed-a326-8e627828c0c0','train','e1ac0eaf7efb0b5cd01c4e0253b84e21',0,NULL,NULL,NULL,'2027-01-02T13:32:32.347115+00:00');
INSERT INTO "episodes" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','5720be2c-8c97-4fa3-acdc-83355b731241','train','b65baca620643dd6e20e6566dc211422',0,NULL,NULL,NULL,'2027-01-02T13:32:32.347119+00:00');
INSERT INTO "episodes" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','58209009-4ec5-4e50-a771-0db7b4361d3c','recall','b96e76afcfef6636daf6a3f772955271',6,'ticket-1','ad38aec62f763dfc0180b20494bcb5cd',NULL,'2027-01-02T13:32:32.388823+00:00');
INSERT INTO "episodes" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','d1036dc0-84f1-4a98-af18-6e3e67c662cd','trace','56d0183c146093a584c7ff4d1d5ddba2',6,NULL,NULL,NULL,'2027-01-02T13:32:32.400584+00:00');
INSERT INTO "episodes" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','95ec7ede-45a7-48d6-a874-78b282254312','prompt','43843c53ce10144c1b2c0d58532ef235',0,NULL,'6243d2540907fc6b36f8fb92b154d0ac','d5970f5272e1d6947076ef1de051ef7a','2027-01-02T13:32:32.414041+00:00');
INSERT INTO "episodes" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','639c6490-60e4-46f0-ab05-a9d55f32e648','prompt','43843c53ce10144c1b2c0d58532ef235',0,NULL,'998526bc8de1223b12c49b46d4426012','d5970f5272e1d6947076ef1de051ef7a','2027-01-02T13:32:32.421524+00:00');
INSERT INTO "episodes" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','509e98be-58f2-43bd-a8eb-32f50cc0466e','prompt','43843c53ce10144c1b2c0d58532ef235',0,NULL,'8426b252ee894fac9f24fb7d4b1d8f53','d5970f5272e1d6947076ef1de051ef7a','2027-01-02T13:32:32.427182+00:00');
INSERT INTO "episodes" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','9ec70b5e-f702-46b6-a934-914cf467d0a1','prompt','43843c53ce10144c1b2c0d58532ef235',0,NULL,'b28de95a6cacdf6a2e74877163dc3f16','d5970f5272e1d6947076ef1de051ef7a','2027-01-02T13:32:32.432777+00:00');
INSERT INTO "episodes" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','11f5a658-9f4b-463a-ace2-0c77e3d4c211','recall','10f13b1db3f2237bd71ff7ebc57a024a',8,NULL,NULL,NULL,'2027-01-02T13:32:32.450206+00:00');
INSERT INTO "episodes" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','f035992c-2536-4029-ace2-9b120512b01a','trace','08aed2fb6a3e0c5b29b5fb42f2b3e154',8,NULL,NULL,NULL,'2027-01-02T13:32:32.618064+00:00');
CREATE TABLE experiments (
	org_id VARCHAR(64) NOT NULL, 
	project_id VARCHAR(64) NOT NULL, 
	id VARCHAR(64) NOT NULL, 
	slug VARCHAR(64) NOT NULL, 
	baseline INTEGER NOT NULL, 
	candidate INTEGER NOT NULL, 
	status VARCHAR(64) NOT NULL, 
	verdict VARCHAR(64), 
	reason TEXT NOT NULL, 
	"plan" JSON NOT NULL, 
	outlook JSON NOT NULL, 
	evidence JSON NOT NULL, 
	feedback_clock BIGINT NOT NULL, 
	created_at VARCHAR(32) NOT NULL, 
	ended_at VARCHAR(32), 
	PRIMARY KEY (project_id, id), 
	FOREIGN KEY(project_id) REFERENCES projects (id)
);
INSERT INTO "experiments" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','exp-ee216cd19c5b','reply',1,2,'running',NULL,'The candidate has not been shown to be better on outcome.','{"metric": {"name": "outcome", "low": 0.0, "high": 1.0, "direction": "maximize"}, "guardrails": [], "shadow": false, "canary_weight": 5.0, "ramp_after": 50, "weight_when_ahead": 0.0, "alpha": 0.05, "improvement_threshold": 0.01, "min_sample_size": 100, "max_days": 3650, "window_hours": 48.0, "wait_for_window": false, "missing": null, "affected_only": false, "approval": false, "rollback_on_regression": true, "seed": 1}','{"gain": 0.05, "users": 5586, "users_to_catch_harm": 928, "daily_users": null, "days": null, "in_time": null}','{"tests": {"outcome": {"closed": [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0], "everyone": [-0.0025166235215609385, -0.005904599132227607, -0.01105654296589845, -0.017174060558187224, -0.02430779829155847, -0.03344079552122568, -0.04663579506188521, -0.0744923214853638], "harm": [-4.986155799919633e-06, -2.714699864348174e-05, -9.363100052112855e-05, -0.00022161892648306716, -0.0004343962020707526, -0.0008001600426794722, -0.0014986222687927778, -0.0035488530992834055], "counts": [4, 0], "sums": [2.0, 0.0]}}, "users": [4, 0], "assigned": [[-0.12183682993883418, -0.29028277133934177, -0.5570482693340306, -0.8925742052568391, -1.3140162678881444, -1.9121432037719992, -2.9358767003208017, -6.437751649736402], [0.006310808566470652, 0.014709761783548957, 0.027275217142884195, 0.04188519946918162, 0.05851724006383639, 0.07921050918471885, 0.1080024072740239, 0.1649718341361964]], "scored": [[0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0], [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]], "stage": 0, "stage_from": 0}',29,'2027-01-02T13:32:32.409478+00:00',NULL);
CREATE TABLE exposures (
	org_id VARCHAR(64) NOT NULL, 
	project_id VARCHAR(64) NOT NULL, 
	episode_id VARCHAR(64) NOT NULL, 
	slug VARCHAR(64) NOT NULL, 
	version INTEGER NOT NULL, 
	experiment_id VARCHAR(64), 
	unit VARCHAR(64), 
	created_at VARCHAR(32) NOT NULL, 
	PRIMARY KEY (project_id, episode_id), 
	FOREIGN KEY(project_id) REFERENCES projects (id)
);
INSERT INTO "exposures" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','95ec7ede-45a7-48d6-a874-78b282254312','reply',1,'exp-ee216cd19c5b','5609bbb0d09bccdc9afcf2843dba6345','2027-01-02T13:32:32.414041+00:00');
INSERT INTO "exposures" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','639c6490-60e4-46f0-ab05-a9d55f32e648','reply',1,'exp-ee216cd19c5b','56da4759763fed9711ea145bba59b345','2027-01-02T13:32:32.421524+00:00');
INSERT INTO "exposures" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','509e98be-58f2-43bd-a8eb-32f50cc0466e','reply',1,'exp-ee216cd19c5b','e5685df6161e71e36649908ff5e4200b','2027-01-02T13:32:32.427182+00:00');
INSERT INTO "exposures" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','9ec70b5e-f702-46b6-a934-914cf467d0a1','reply',1,'exp-ee216cd19c5b','313db66e4db78e6eb27ac149b30f0080','2027-01-02T13:32:32.432777+00:00');
CREATE TABLE feedback (
	org_id VARCHAR(64) NOT NULL, 
	project_id VARCHAR(64) NOT NULL, 
	number BIGINT NOT NULL, 
	episode_id VARCHAR(64) NOT NULL, 
	"key" TEXT NOT NULL, 
	score DOUBLE, 
	comment_id VARCHAR(64), 
	applied JSON NOT NULL, 
	helpful JSON NOT NULL, 
	harmful JSON NOT NULL, 
	shown JSON NOT NULL, 
	created_at VARCHAR(32) NOT NULL, 
	PRIMARY KEY (project_id, number), 
	FOREIGN KEY(project_id) REFERENCES projects (id)
);
INSERT INTO "feedback" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1',1,'e8a6e1aa-c78f-44c5-a4a1-1f8e9d4ba1f1','outcome',0.0,NULL,'["ctx-4b848abbb1eb"]','[]','[]','[]','2027-01-02T13:32:32.351932+00:00');
INSERT INTO "feedback" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1',2,'40034367-f63a-4124-a2e3-b781a83be1c1','outcome',0.0,NULL,'["ctx-4b848abbb1eb"]','[]','[]','[]','2027-01-02T13:32:32.351941+00:00');
INSERT INTO "feedback" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1',3,'0fdba940-42f3-49ed-ab7e-addd2f052584','outcome',0.0,NULL,'["ctx-4b848abbb1eb"]','[]','[]','[]','2027-01-02T13:32:32.351943+00:00');
INSERT INTO "feedback" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1',4,'2bfeb58d-2bfe-4198-a014-e27a42040755','outcome',0.0,NULL,'["ctx-4b848abbb1eb"]','[]','[]','[]','2027-01-02T13:32:32.351946+00:00');
INSERT INTO "feedback" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1',5,'06280d60-7d35-494d-a680-c17e37108de0','outcome',1.0,NULL,'["ctx-045f37d4dd70", "ctx-2f718e2dc493"]','[]','[]','[]','2027-01-02T13:32:32.351948+00:00');
INSERT INTO "feedback" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1',6,'36097804-da51-4b88-ae58-22fdb6ada9a2','outcome',0.0,NULL,'["ctx-4b848abbb1eb"]','[]','[]','[]','2027-01-02T13:32:32.351950+00:00');
INSERT INTO "feedback" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1',7,'22d9b430-b383-4467-a43a-a322679db9a6','outcome',1.0,NULL,'["ctx-045f37d4dd70", "ctx-4b848abbb1eb"]','[]','[]','[]','2027-01-02T13:32:32.351953+00:00');
INSERT INTO "feedback" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1',8,'a7778b1c-a997-47fe-a1c8-135b0ba8a093','outcome',0.0,NULL,'["ctx-4b848abbb1eb"]','[]','[]','[]','2027-01-02T13:32:32.351956+00:00');
INSERT INTO "feedback" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1',9,'999a087b-f31c-47a7-a110-272c0334eab8','outcome',0.0,NULL,'["ctx-4b848abbb1eb"]','[]','[]','[]','2027-01-02T13:32:32.351959+00:00');
INSERT INTO "feedback" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1',10,'b3c330bb-13dd-407b-a0d8-dde24fc896d1','outcome',0.0,NULL,'["ctx-4b848abbb1eb"]','[]','[]','[]','2027-01-02T13:32:32.351961+00:00');
INSERT INTO "feedback" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1',11,'d6b0e8e5-0ab3-49ed-a326-8e627828c0c0','outcome',1.0,NULL,'["ctx-2f718e2dc493", "ctx-4b848abbb1eb"]','[]','[]','[]','2027-01-02T13:32:32.351963+00:00');
INSERT INTO "feedback" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1',12,'5720be2c-8c97-4fa3-acdc-83355b731241','outcome',0.0,NULL,'["ctx-4b848abbb1eb"]','[]','[]','[]','2027-01-02T13:32:32.351965+00:00');
INSERT INTO "feedback" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1',14,'58209009-4ec5-4e50-a771-0db7b4361d3c','outcome',0.0,NULL,'["ctx-819fea15fd25"]','[]','[]','[]','2027-01-02T13:32:32.395127+00:00');
INSERT INTO "feedback" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1',16,'58209009-4ec5-4e50-a771-0db7b4361d3c','outcome',1.0,'801c3387ee494812ec79070d4d6173e0','["ctx-819fea15fd25"]','[]','[]','[]','2027-01-02T13:32:32.398279+00:00');
INSERT INTO "feedback" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1',18,'d1036dc0-84f1-4a98-af18-6e3e67c662cd','outcome',0.0,NULL,'[]','[]','[]','[]','2027-01-02T13:32:32.401431+00:00');
INSERT INTO "feedback" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1',19,'95ec7ede-45a7-48d6-a874-78b282254312','outcome',0.0,NULL,'[]','[]','[]','[]','2027-01-02T13:32:32.418338+00:00');
INSERT INTO "feedback" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1',20,'95ec7ede-45a7-48d6-a874-78b282254312','metric:stars',0.0,NULL,'[]','[]','[]','[]','2027-01-02T13:32:32.418957+00:00');
INSERT INTO "feedback" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1',21,'639c6490-60e4-46f0-ab05-a9d55f32e648','outcome',1.0,NULL,'[]','[]','[]','[]','2027-01-02T13:32:32.424491+00:00');
INSERT INTO "feedback" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1',22,'639c6490-60e4-46f0-ab05-a9d55f32e648','metric:stars',0.25,NULL,'[]','[]','[]','[]','2027-01-02T13:32:32.425076+00:00');
INSERT INTO "feedback" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1',23,'509e98be-58f2-43bd-a8eb-32f50cc0466e','outcome',0.0,NULL,'[]','[]','[]','[]','2027-01-02T13:32:32.430177+00:00');
INSERT INTO "feedback" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1',24,'509e98be-58f2-43bd-a8eb-32f50cc0466e','metric:stars',0.5,NULL,'[]','[]','[]','[]','2027-01-02T13:32:32.430765+00:00');
INSERT INTO "feedback" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1',25,'9ec70b5e-f702-46b6-a934-914cf467d0a1','outcome',1.0,NULL,'[]','[]','[]','[]','2027-01-02T13:32:32.435727+00:00');
INSERT INTO "feedback" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1',26,'9ec70b5e-f702-46b6-a934-914cf467d0a1','metric:stars',0.75,NULL,'[]','[]','[]','[]','2027-01-02T13:32:32.436476+00:00');
INSERT INTO "feedback" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1',27,'11f5a658-9f4b-463a-ace2-0c77e3d4c211','outcome',1.0,NULL,'[]','[]','[]','[]','2027-01-02T13:32:32.453965+00:00');
INSERT INTO "feedback" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1',29,'f035992c-2536-4029-ace2-9b120512b01a','outcome',1.0,NULL,'[]','[]','[]','[]','2027-01-02T13:32:32.621103+00:00');
CREATE TABLE heads (
	org_id VARCHAR(64) NOT NULL, 
	project_id VARCHAR(64) NOT NULL, 
	lesson_id VARCHAR(64) NOT NULL, 
	version INTEGER, 
	clock BIGINT NOT NULL, 
	PRIMARY KEY (project_id, lesson_id), 
	FOREIGN KEY(project_id) REFERENCES projects (id)
);
INSERT INTO "heads" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-8c193ccdee38',1,1);
INSERT INTO "heads" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-3d642bcf7885',1,1);
INSERT INTO "heads" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-be0417112a56',1,1);
INSERT INTO "heads" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-d649d3cfce6e',1,1);
INSERT INTO "heads" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-4b848abbb1eb',1,1);
INSERT INTO "heads" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-9c6bc821ce5f',1,1);
INSERT INTO "heads" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-2f718e2dc493',1,1);
INSERT INTO "heads" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-2bb7fc3141ae',1,1);
INSERT INTO "heads" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-00408377fab9',1,1);
INSERT INTO "heads" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-28ef8b975036',1,1);
INSERT INTO "heads" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-045f37d4dd70',1,1);
INSERT INTO "heads" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-d50751e22b66',1,1);
INSERT INTO "heads" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-350bf4b74eaf',1,1);
INSERT INTO "heads" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-ce62363ed312',1,1);
INSERT INTO "heads" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-187d0a3e6df7',1,1);
INSERT INTO "heads" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-819fea15fd25',3,3);
INSERT INTO "heads" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-6f6ff6d60cf8',4,4);
INSERT INTO "heads" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-eeea1c59019c',6,6);
INSERT INTO "heads" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-61ee2362b8b2',7,7);
INSERT INTO "heads" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-67aef05154f2',8,8);
CREATE TABLE holdouts (
	org_id VARCHAR(64) NOT NULL, 
	project_id VARCHAR(64) NOT NULL, 
	episode_id VARCHAR(64) NOT NULL, 
	rate DOUBLE NOT NULL, 
	whole BOOLEAN NOT NULL, 
	lessons JSON NOT NULL, 
	PRIMARY KEY (project_id, episode_id), 
	FOREIGN KEY(project_id) REFERENCES projects (id)
);
INSERT INTO "holdouts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','11f5a658-9f4b-463a-ace2-0c77e3d4c211',0.1,0,'[["ctx-8c193ccdee38", 1, false], ["ctx-00408377fab9", 1, false], ["ctx-28ef8b975036", 1, false]]');
CREATE TABLE job_steps (
	org_id VARCHAR(64) NOT NULL, 
	project_id VARCHAR(64) NOT NULL, 
	job_id VARCHAR(64) NOT NULL, 
	"key" VARCHAR(64) NOT NULL, 
	value TEXT NOT NULL, 
	PRIMARY KEY (project_id, job_id, "key"), 
	FOREIGN KEY(project_id) REFERENCES projects (id)
);
CREATE TABLE jobs (
	org_id VARCHAR(64) NOT NULL, 
	project_id VARCHAR(64) NOT NULL, 
	id VARCHAR(64) NOT NULL, 
	kind VARCHAR(64) NOT NULL, 
	"key" VARCHAR(64) NOT NULL, 
	status VARCHAR(64) NOT NULL, 
	attempts INTEGER NOT NULL, 
	episode_id VARCHAR(64), 
	error TEXT, 
	created_at VARCHAR(32) NOT NULL, 
	updated_at VARCHAR(32) NOT NULL, arguments JSON, progress JSON, result JSON, 
	PRIMARY KEY (project_id, id), 
	FOREIGN KEY(project_id) REFERENCES projects (id)
);
INSERT INTO "jobs" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','59d055bc-a241-445e-aa8f-f15b1cb6f79f','train','df0460da25a00d465b0d11b50f422c34','done',1,NULL,NULL,'2027-01-02T13:32:32.305895+00:00','2027-01-02T13:32:32.366909+00:00',NULL,NULL,NULL);
INSERT INTO "jobs" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','4da9cb5a-5661-4184-a130-71a01ea8df7e','reflect','fcdfbbe7e612dff74c518422f1c25b26','pending',0,'d1036dc0-84f1-4a98-af18-6e3e67c662cd',NULL,'2027-01-02T13:32:32.401641+00:00','2027-01-02T13:32:32.401661+00:00',NULL,NULL,NULL);
INSERT INTO "jobs" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','bb98bd86-394d-4b8a-ae72-0be3417ad2ac','reflect','b597d89c987d6d1a5051778a230fc115','pending',0,'f035992c-2536-4029-ace2-9b120512b01a',NULL,'2027-01-02T13:32:32.621809+00:00','2027-01-02T13:32:32.621836+00:00',NULL,NULL,NULL);
CREATE TABLE kept_credit (
	org_id VARCHAR(64) NOT NULL, 
	project_id VARCHAR(64) NOT NULL, 
	lesson_id VARCHAR(64) NOT NULL, 
	counter VARCHAR(64) NOT NULL, 
	amount INTEGER NOT NULL, 
	PRIMARY KEY (project_id, lesson_id, counter), 
	FOREIGN KEY(project_id) REFERENCES projects (id)
);
CREATE TABLE members (
	org_id VARCHAR(64) NOT NULL, 
	user_id VARCHAR(64) NOT NULL, 
	email TEXT NOT NULL, 
	role VARCHAR(64) NOT NULL, 
	created_at VARCHAR(32) NOT NULL, 
	PRIMARY KEY (org_id, user_id)
);
INSERT INTO "members" VALUES('org_086376e275276b8643de','usr_a48221bde8467fc0ddf7','admin@example.com','admin','2027-01-02T13:32:32.488220+00:00');
CREATE TABLE metrics (
	org_id VARCHAR(64) NOT NULL, 
	project_id VARCHAR(64) NOT NULL, 
	name VARCHAR(64) NOT NULL, 
	low DOUBLE NOT NULL, 
	high DOUBLE NOT NULL, 
	direction VARCHAR(64) NOT NULL, 
	PRIMARY KEY (project_id, name), 
	FOREIGN KEY(project_id) REFERENCES projects (id)
);
INSERT INTO "metrics" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','stars',1.0,5.0,'maximize');
INSERT INTO "metrics" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','outcome',0.0,1.0,'maximize');
CREATE TABLE orgs (
	id VARCHAR(64) NOT NULL, 
	name TEXT NOT NULL, 
	created_at VARCHAR(32) NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "orgs" VALUES('org_086376e275276b8643de','local','2027-01-02T13:32:32.298664+00:00');
CREATE TABLE outputs (
	org_id VARCHAR(64) NOT NULL, 
	project_id VARCHAR(64) NOT NULL, 
	episode_id VARCHAR(64) NOT NULL, 
	number INTEGER NOT NULL, 
	text_id VARCHAR(64), 
	steps_id VARCHAR(64), 
	part_of VARCHAR(64), 
	user VARCHAR(64), 
	details_id VARCHAR(64), 
	created_at VARCHAR(32) NOT NULL, 
	PRIMARY KEY (project_id, episode_id, number), 
	FOREIGN KEY(project_id) REFERENCES projects (id)
);
INSERT INTO "outputs" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','e8a6e1aa-c78f-44c5-a4a1-1f8e9d4ba1f1',1,'a5a764b2f72e4ce2b5c56b3217c47b50',NULL,NULL,NULL,'8428421da8730723237ab5e253b0eea2','2027-01-02T13:32:32.349909+00:00');
INSERT INTO "outputs" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','40034367-f63a-4124-a2e3-b781a83be1c1',1,'a5a764b2f72e4ce2b5c56b3217c47b50',NULL,NULL,NULL,'c2b5a629c854bf71ebd90eeac4c05a99','2027-01-02T13:32:32.349926+00:00');
INSERT INTO "outputs" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','0fdba940-42f3-49ed-ab7e-addd2f052584',1,'a5a764b2f72e4ce2b5c56b3217c47b50',NULL,NULL,NULL,'0dabe223aad9f4cb75640988443123ff','2027-01-02T13:32:32.349936+00:00');
INSERT INTO "outputs" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','2bfeb58d-2bfe-4198-a014-e27a42040755',1,'a5a764b2f72e4ce2b5c56b3217c47b50',NULL,NULL,NULL,'c2b5a629c854bf71ebd90eeac4c05a99','2027-01-02T13:32:32.349945+00:00');
INSERT INTO "outputs" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','06280d60-7d35-494d-a680-c17e37108de0',1,'a5a764b2f72e4ce2b5c56b3217c47b50',NULL,NULL,NULL,'313ba7c827be8903e85b34e0ed7baa83','2027-01-02T13:32:32.349953+00:00');
INSERT INTO "outputs" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','36097804-da51-4b88-ae58-22fdb6ada9a2',1,'a5a764b2f72e4ce2b5c56b3217c47b50',NULL,NULL,NULL,'0dabe223aad9f4cb75640988443123ff','2027-01-02T13:32:32.349961+00:00');
INSERT INTO "outputs" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','22d9b430-b383-4467-a43a-a322679db9a6',1,'a5a764b2f72e4ce2b5c56b3217c47b50',NULL,NULL,NULL,'313ba7c827be8903e85b34e0ed7baa83','2027-01-02T13:32:32.349970+00:00');
INSERT INTO "outputs" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','a7778b1c-a997-47fe-a1c8-135b0ba8a093',1,'a5a764b2f72e4ce2b5c56b3217c47b50',NULL,NULL,NULL,'0dabe223aad9f4cb75640988443123ff','2027-01-02T13:32:32.349981+00:00');
INSERT INTO "outputs" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','999a087b-f31c-47a7-a110-272c0334eab8',1,'a5a764b2f72e4ce2b5c56b3217c47b50',NULL,NULL,NULL,'8428421da8730723237ab5e253b0eea2','2027-01-02T13:32:32.349990+00:00');
INSERT INTO "outputs" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','b3c330bb-13dd-407b-a0d8-dde24fc896d1',1,'a5a764b2f72e4ce2b5c56b3217c47b50',NULL,NULL,NULL,'8428421da8730723237ab5e253b0eea2','2027-01-02T13:32:32.349998+00:00');
INSERT INTO "outputs" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','d6b0e8e5-0ab3-49ed-a326-8e627828c0c0',1,'a5a764b2f72e4ce2b5c56b3217c47b50',NULL,NULL,NULL,'313ba7c827be8903e85b34e0ed7baa83','2027-01-02T13:32:32.350006+00:00');
INSERT INTO "outputs" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','5720be2c-8c97-4fa3-acdc-83355b731241',1,'a5a764b2f72e4ce2b5c56b3217c47b50',NULL,NULL,NULL,'c2b5a629c854bf71ebd90eeac4c05a99','2027-01-02T13:32:32.350014+00:00');
INSERT INTO "outputs" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','58209009-4ec5-4e50-a771-0db7b4361d3c',1,'b2c2bf275f0dbcfcd3bc789e52eb710f','5be91ac80dafa919d0b328bb630d64fb',NULL,NULL,NULL,'2027-01-02T13:32:32.393163+00:00');
INSERT INTO "outputs" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','d1036dc0-84f1-4a98-af18-6e3e67c662cd',1,'ca555cd71cee1f1c0f2af15b2619e45d',NULL,NULL,NULL,'7ce2f46c8cabfbd26d7bbbbe3f5236db','2027-01-02T13:32:32.400973+00:00');
INSERT INTO "outputs" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','11f5a658-9f4b-463a-ace2-0c77e3d4c211',1,'62f98513890a8bf247c41fcdfea878ea','5be91ac80dafa919d0b328bb630d64fb',NULL,NULL,'5e0fff1dfefdc5aa45ca26691cb77d92','2027-01-02T13:32:32.453285+00:00');
INSERT INTO "outputs" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','f035992c-2536-4029-ace2-9b120512b01a',1,'893f7807866ba7b817da78b5dfd1a925',NULL,NULL,NULL,'ff85816ea716a1fafdf2ce291acf8fa5','2027-01-02T13:32:32.619425+00:00');
CREATE TABLE projects (
	id VARCHAR(64) NOT NULL, 
	org_id VARCHAR(64) NOT NULL, 
	name TEXT NOT NULL, 
	live_version INTEGER NOT NULL, 
	playbook_clock BIGINT NOT NULL, 
	feedback_clock BIGINT NOT NULL, 
	erasures INTEGER NOT NULL, 
	experiment VARCHAR(64), 
	task JSON, 
	settings JSON NOT NULL, 
	created_at VARCHAR(32) NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(org_id) REFERENCES orgs (id)
);
INSERT INTO "projects" VALUES('prj_32adc3fba71ea7345db1','org_086376e275276b8643de','support',8,8,31,0,NULL,'{"instructions": "Pick the dock.", "inputs": [], "expected": null, "metric": "label", "labels": ["east", "north", "south", "west"], "fields": [], "number_answers": false}','{"top_k": 3}','2027-01-02T13:32:32.298664+00:00');
CREATE TABLE prompt_versions (
	org_id VARCHAR(64) NOT NULL, 
	project_id VARCHAR(64) NOT NULL, 
	slug VARCHAR(64) NOT NULL, 
	number INTEGER NOT NULL, 
	parent INTEGER NOT NULL, 
	text_id VARCHAR(64) NOT NULL, 
	locked_id VARCHAR(64), 
	source VARCHAR(64) NOT NULL, 
	note TEXT NOT NULL, 
	created_at VARCHAR(32) NOT NULL, 
	PRIMARY KEY (project_id, slug, number), 
	FOREIGN KEY(project_id) REFERENCES projects (id)
);
INSERT INTO "prompt_versions" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','reply',1,0,'78adf6eabee5f329baca7536f5ca8408','0d466fbc390487f6d7d773d1c373e191','user','','2027-01-02T13:32:32.404624+00:00');
INSERT INTO "prompt_versions" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','reply',2,1,'07887d6e6d6c13332f9fa7320aa3b683','0d466fbc390487f6d7d773d1c373e191','user','','2027-01-02T13:32:32.407649+00:00');
CREATE TABLE prompts (
	org_id VARCHAR(64) NOT NULL, 
	project_id VARCHAR(64) NOT NULL, 
	slug VARCHAR(64) NOT NULL, 
	description TEXT NOT NULL, 
	live INTEGER NOT NULL, 
	trail JSON NOT NULL, 
	deployed_at VARCHAR(32), 
	created_at VARCHAR(32) NOT NULL, 
	PRIMARY KEY (project_id, slug), 
	FOREIGN KEY(project_id) REFERENCES projects (id)
);
INSERT INTO "prompts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','reply','',1,'[]',NULL,'2027-01-02T13:32:32.403700+00:00');
CREATE TABLE proofs (
	org_id VARCHAR(64) NOT NULL, 
	project_id VARCHAR(64) NOT NULL, 
	slug VARCHAR(64) NOT NULL, 
	baseline INTEGER NOT NULL, 
	"key" VARCHAR(64) NOT NULL, 
	attempt INTEGER NOT NULL, 
	PRIMARY KEY (project_id, slug, baseline, "key"), 
	FOREIGN KEY(project_id) REFERENCES projects (id)
);
CREATE TABLE quotas (
	org_id VARCHAR(64) NOT NULL, 
	project_id VARCHAR(64) NOT NULL, 
	account VARCHAR(64) NOT NULL, 
	used BIGINT NOT NULL, 
	expires_at DOUBLE, 
	PRIMARY KEY (project_id, account), 
	FOREIGN KEY(project_id) REFERENCES projects (id)
);
INSERT INTO "quotas" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','26bb62e65ee031794848bc6bffe7926e',1,4000000000.0);
CREATE TABLE readings (
	org_id VARCHAR(64) NOT NULL, 
	project_id VARCHAR(64) NOT NULL, 
	experiment_id VARCHAR(64) NOT NULL, 
	step INTEGER NOT NULL, 
	evidence JSON NOT NULL, 
	created_at VARCHAR(32) NOT NULL, 
	PRIMARY KEY (project_id, experiment_id, step), 
	FOREIGN KEY(project_id) REFERENCES projects (id)
);
INSERT INTO "readings" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','exp-ee216cd19c5b',0,'{"tests": {"outcome": {"closed": [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0], "everyone": [0.0015462039787454082, 0.0036040973578903286, 0.006683018663851894, 0.010263152998113543, 0.014339101644312917, 0.019410785438537817, 0.026468205490113014, 0.040435358978752625], "harm": [-0.0015801952195176228, -0.00369101394520898, -0.006865619785981613, -0.010582109330536939, -0.014846508116994474, -0.02020270731751945, -0.027749912952902363, -0.0430173850836908], "counts": [1, 0], "sums": [0.0, 0.0]}}, "users": [1, 0], "assigned": [[-0.030459207484708546, -0.07257069283483544, -0.13926206733350766, -0.22314355131420976, -0.3285040669720361, -0.4780358009429998, -0.7339691750802004, -1.6094379124341005], [0.001577702141617663, 0.003677440445887239, 0.006818804285721049, 0.010471299867295406, 0.014629310015959098, 0.019802627296179712, 0.027000601818505974, 0.0412429585340491]], "scored": [[0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0], [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]], "stage": 0, "stage_from": 0}','2027-01-02T13:32:32.419306+00:00');
INSERT INTO "readings" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','exp-ee216cd19c5b',7,'{"tests": {"outcome": {"closed": [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0], "everyone": [-0.0016570184552268327, -0.003886112065229086, -0.007272328692672525, -0.011288065808620474, -0.01596435595381207, -0.021941804140904762, -0.03056118421630144, -0.04870475752869016], "harm": [-2.4930778999598165e-06, -1.357349932174087e-05, -4.6815500260564274e-05, -0.00011080946324153358, -0.0002171981010353763, -0.0004000800213397361, -0.0007493111343963889, -0.0017744265496417028], "counts": [2, 0], "sums": [1.0, 0.0]}}, "users": [2, 0], "assigned": [[-0.06091841496941709, -0.14514138566967089, -0.2785241346670153, -0.44628710262841953, -0.6570081339440722, -0.9560716018859996, -1.4679383501604009, -3.218875824868201], [0.003155404283235326, 0.007354880891774478, 0.013637608571442097, 0.02094259973459081, 0.029258620031918196, 0.039605254592359425, 0.05400120363701195, 0.0824859170680982]], "scored": [[0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0], [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]], "stage": 0, "stage_from": 0}','2027-01-02T13:32:32.425204+00:00');
INSERT INTO "readings" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','exp-ee216cd19c5b',11,'{"tests": {"outcome": {"closed": [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0], "everyone": [-0.00011081447648142429, -0.00028201470733875715, -0.0005893100288206317, -0.0010249128105069318, -0.0016252543094991533, -0.002531018702366942, -0.004092978726188429, -0.008269398549937544], "harm": [-0.0015826882974175826, -0.003704587444530721, -0.006912435286242177, -0.010692918793778473, -0.01506370621802985, -0.020602787338859185, -0.02849922408729875, -0.044791811633332505], "counts": [3, 0], "sums": [1.0, 0.0]}}, "users": [3, 0], "assigned": [[-0.09137762245412565, -0.21771207850450633, -0.41778620200052297, -0.6694306539426294, -0.9855122009161084, -1.4341074028289995, -2.2019075252406015, -4.8283137373023015], [0.004733106424852989, 0.011032321337661717, 0.020456412857163146, 0.03141389960188622, 0.04388793004787729, 0.05940788188853914, 0.08100180545551793, 0.12372887560214729]], "scored": [[0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0], [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]], "stage": 0, "stage_from": 0}','2027-01-02T13:32:32.430886+00:00');
INSERT INTO "readings" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','exp-ee216cd19c5b',14,'{"tests": {"outcome": {"closed": [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0], "everyone": [-0.0025166235215609385, -0.005904599132227607, -0.01105654296589845, -0.017174060558187224, -0.02430779829155847, -0.03344079552122568, -0.04663579506188521, -0.0744923214853638], "harm": [-4.986155799919633e-06, -2.714699864348174e-05, -9.363100052112855e-05, -0.00022161892648306716, -0.0004343962020707526, -0.0008001600426794722, -0.0014986222687927778, -0.0035488530992834055], "counts": [4, 0], "sums": [2.0, 0.0]}}, "users": [4, 0], "assigned": [[-0.12183682993883418, -0.29028277133934177, -0.5570482693340306, -0.8925742052568391, -1.3140162678881444, -1.9121432037719992, -2.9358767003208017, -6.437751649736402], [0.006310808566470652, 0.014709761783548957, 0.027275217142884195, 0.04188519946918162, 0.05851724006383639, 0.07921050918471885, 0.1080024072740239, 0.1649718341361964]], "scored": [[0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0], [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]], "stage": 0, "stage_from": 0}','2027-01-02T13:32:32.436600+00:00');
CREATE TABLE receipts (
	org_id VARCHAR(64) NOT NULL, 
	project_id VARCHAR(64) NOT NULL, 
	id VARCHAR(64) NOT NULL, 
	request VARCHAR(64) NOT NULL, 
	reply JSON NOT NULL, 
	created_at VARCHAR(32) NOT NULL, 
	PRIMARY KEY (project_id, id), 
	FOREIGN KEY(project_id) REFERENCES projects (id)
);
INSERT INTO "receipts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','48129300af353f318786a975e08bd537','fc61e717bd7936f651fa222958ba39fc','[{"success": true, "stored": true, "trace_id": "f035992c-2536-4029-ace2-9b120512b01a", "traces": 1, "duplicate": false, "analysis_performed": false, "learning_queued": true, "waiting": 1, "failed": 0, "problem": null, "learning_statistics": {"patterns_created": 0, "patterns_updated": 0, "patterns_pruned": 0, "patterns_deduplicated": 0, "by_section": {}, "patterns_rewarded": 0, "cumulative_v15_reward_delta": 0, "reward_tier": null}, "created": [], "pending": [], "retired": [], "usage": {"calls": 0, "failed_calls": 0, "replayed_calls": 0, "input_tokens": 0, "cache_read_tokens": 0, "cache_write_tokens": 0, "output_tokens": 0, "calls_without_usage": 0, "cost": 0.0, "calls_by_role": {}, "prompt_chars": 0}, "job_id": "bb98bd86-394d-4b8a-ae72-0be3417ad2ac", "timestamp": "2027-01-02T13:32:32.623001+00:00"}]','2027-01-02T13:32:32.623015+00:00');
CREATE TABLE rejections (
	org_id VARCHAR(64) NOT NULL, 
	project_id VARCHAR(64) NOT NULL, 
	edit_id VARCHAR(64) NOT NULL, 
	reason TEXT NOT NULL, 
	created_at VARCHAR(32) NOT NULL, 
	PRIMARY KEY (project_id, edit_id), 
	FOREIGN KEY(project_id) REFERENCES projects (id)
);
CREATE TABLE revisions (
	org_id VARCHAR(64) NOT NULL, 
	project_id VARCHAR(64) NOT NULL, 
	lesson_id VARCHAR(64) NOT NULL, 
	version INTEGER NOT NULL, 
	position INTEGER NOT NULL, 
	"key" VARCHAR(64) NOT NULL, 
	content_id VARCHAR(64) NOT NULL, 
	answer_id VARCHAR(64), 
	reason_id VARCHAR(64), 
	details_id VARCHAR(64), 
	section TEXT NOT NULL, 
	domain TEXT, 
	status VARCHAR(64) NOT NULL, 
	pinned BOOLEAN NOT NULL, 
	source VARCHAR(64) NOT NULL, 
	episodes JSON NOT NULL, 
	created_at VARCHAR(32) NOT NULL, 
	updated_at VARCHAR(32) NOT NULL, 
	PRIMARY KEY (project_id, lesson_id, version), 
	FOREIGN KEY(project_id) REFERENCES projects (id)
);
INSERT INTO "revisions" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-8c193ccdee38',1,1,'168e2f4e384ef134d3d7479a243cc55d','482302d406973cee97651fc269f738c6','159e680cad6b8abed0807bb5f9d39e1e',NULL,NULL,'examples',NULL,'live',0,'train','[]','2027-01-02T13:32:32.316802+00:00','2027-01-02T13:32:32.357908+00:00');
INSERT INTO "revisions" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-3d642bcf7885',1,2,'232a2a89e4a7710fa100998ec50d5bd3','aefc6808ba25ccfb38e77a3b253deaf9','d6f25117f85711fe5e5baf24cc0664d0',NULL,NULL,'examples',NULL,'live',0,'train','[]','2027-01-02T13:32:32.316835+00:00','2027-01-02T13:32:32.357908+00:00');
INSERT INTO "revisions" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-be0417112a56',1,3,'304a8e35bd21eb9e627f1e5d9bed2b6e','cbeaf4d59e348ebcc437f6f778b99fc0','472b13ddef254d2e19ad90869084fd49',NULL,NULL,'examples',NULL,'live',0,'train','[]','2027-01-02T13:32:32.316852+00:00','2027-01-02T13:32:32.357908+00:00');
INSERT INTO "revisions" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-d649d3cfce6e',1,4,'71edc025fe8dbd2b0f2083aa8b403a8a','a669dc0c25aaf4eb33642778457bc5a9','d6f25117f85711fe5e5baf24cc0664d0',NULL,NULL,'examples',NULL,'live',0,'train','[]','2027-01-02T13:32:32.316866+00:00','2027-01-02T13:32:32.357908+00:00');
INSERT INTO "revisions" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-4b848abbb1eb',1,5,'7fc22b52b1b8fc3229abeeda6908867d','1ee4a68e2e15e3994ea5614469630e75','a5a764b2f72e4ce2b5c56b3217c47b50',NULL,NULL,'examples',NULL,'live',0,'train','[]','2027-01-02T13:32:32.316880+00:00','2027-01-02T13:32:32.357908+00:00');
INSERT INTO "revisions" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-9c6bc821ce5f',1,6,'9eaa28564d2472513d9fc9a057dd8d1d','dc76feb63bd06dd31f77bb7e275efbde','472b13ddef254d2e19ad90869084fd49',NULL,NULL,'examples',NULL,'live',0,'train','[]','2027-01-02T13:32:32.316895+00:00','2027-01-02T13:32:32.357908+00:00');
INSERT INTO "revisions" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-2f718e2dc493',1,7,'bc0be083c200ec6239ea8fa617cd43d7','a22cd7fc34241d5b67f9fb03838a851a','a5a764b2f72e4ce2b5c56b3217c47b50',NULL,NULL,'examples',NULL,'live',0,'train','[]','2027-01-02T13:32:32.316910+00:00','2027-01-02T13:32:32.357908+00:00');
INSERT INTO "revisions" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-2bb7fc3141ae',1,8,'c16d9851e17667321d39ed53992df526','731528f2cadd432442d79fa61c160b01','472b13ddef254d2e19ad90869084fd49',NULL,NULL,'examples',NULL,'live',0,'train','[]','2027-01-02T13:32:32.316929+00:00','2027-01-02T13:32:32.357908+00:00');
INSERT INTO "revisions" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-00408377fab9',1,9,'cf73387bc26886201168d7e4b0c79479','a0494a74ac04389c399be4630aa9e466','159e680cad6b8abed0807bb5f9d39e1e',NULL,NULL,'examples',NULL,'live',0,'train','[]','2027-01-02T13:32:32.316944+00:00','2027-01-02T13:32:32.357908+00:00');
INSERT INTO "revisions" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-28ef8b975036',1,10,'e54f99d328151d3647d678d8aaafc28b','314c9c8621f43daa020ef1fbb0bba09d','159e680cad6b8abed0807bb5f9d39e1e',NULL,NULL,'examples',NULL,'live',0,'train','[]','2027-01-02T13:32:32.316958+00:00','2027-01-02T13:32:32.357908+00:00');
INSERT INTO "revisions" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-045f37d4dd70',1,11,'e8f9d75d2f3c7887a3a2155d0a08c79e','e1ac0eaf7efb0b5cd01c4e0253b84e21','a5a764b2f72e4ce2b5c56b3217c47b50',NULL,NULL,'examples',NULL,'live',0,'train','[]','2027-01-02T13:32:32.316971+00:00','2027-01-02T13:32:32.357908+00:00');
INSERT INTO "revisions" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-d50751e22b66',1,12,'fa980302aade4ddb3452d01ec0add666','b65baca620643dd6e20e6566dc211422','d6f25117f85711fe5e5baf24cc0664d0',NULL,NULL,'examples',NULL,'live',0,'train','[]','2027-01-02T13:32:32.316983+00:00','2027-01-02T13:32:32.357908+00:00');
INSERT INTO "revisions" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-350bf4b74eaf',1,13,'9f464df9cbd894ab62fd33257e04c062','ec32a90c1202bde9fbdcac8d99c1d61c',NULL,'4d5c9392b6d29f40bdd9596cde4fa820','ea31404c7af1303de72b66b4d9b0c707','strategies_and_hard_rules',NULL,'live',0,'train','["e8a6e1aa-c78f-44c5-a4a1-1f8e9d4ba1f1", "999a087b-f31c-47a7-a110-272c0334eab8", "b3c330bb-13dd-407b-a0d8-dde24fc896d1"]','2027-01-02T13:32:32.344981+00:00','2027-01-02T13:32:32.357908+00:00');
INSERT INTO "revisions" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-ce62363ed312',1,14,'22af74612e407563fc13d9a6f7839166','368d189fe7f81529f25680176bd7d9b6',NULL,'4d5c9392b6d29f40bdd9596cde4fa820','287c1a16be5add34b510e8dabd6c3071','strategies_and_hard_rules',NULL,'live',0,'train','["40034367-f63a-4124-a2e3-b781a83be1c1", "2bfeb58d-2bfe-4198-a014-e27a42040755", "5720be2c-8c97-4fa3-acdc-83355b731241"]','2027-01-02T13:32:32.345212+00:00','2027-01-02T13:32:32.357908+00:00');
INSERT INTO "revisions" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-187d0a3e6df7',1,15,'0dc39d9e1eec3dcc74194d70cafaf52d','5e33bea561b31823eeb952d6b0b04a75',NULL,'4d5c9392b6d29f40bdd9596cde4fa820','d83cd80e42320ea052932524f5107000','strategies_and_hard_rules',NULL,'live',0,'train','["0fdba940-42f3-49ed-ab7e-addd2f052584", "36097804-da51-4b88-ae58-22fdb6ada9a2", "a7778b1c-a997-47fe-a1c8-135b0ba8a093"]','2027-01-02T13:32:32.345374+00:00','2027-01-02T13:32:32.357908+00:00');
INSERT INTO "revisions" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-819fea15fd25',2,16,'81f01b98767d78b8a758782ff8bbdb9f','ed614fa39e36ba3552bef71a615a48b6',NULL,NULL,NULL,'strategies_and_hard_rules','billing','live',1,'user','[]','2027-01-02T13:32:32.370165+00:00','2027-01-02T13:32:32.371765+00:00');
INSERT INTO "revisions" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-819fea15fd25',3,16,'d0beac2cf77df24afc9ae1bcbd498e05','5230f5803944b48912169d953bec0d1f',NULL,NULL,NULL,'strategies_and_hard_rules','billing','live',1,'user','[]','2027-01-02T13:32:32.370165+00:00','2027-01-02T13:32:32.374856+00:00');
INSERT INTO "revisions" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-6f6ff6d60cf8',4,17,'a070b70aa4f7881eae8ecc7769791104','29e29785d9da136dcaf8fe86595eb2a0',NULL,NULL,NULL,'运维',NULL,'live',0,'user','[]','2027-01-02T13:32:32.376047+00:00','2027-01-02T13:32:32.377247+00:00');
INSERT INTO "revisions" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-eeea1c59019c',5,18,'c732010ce83674d90ccac8955a92c114','b4622cef52e0814ef93c5e9d2a2eb1da',NULL,NULL,NULL,'strategies_and_hard_rules',NULL,'live',0,'user','[]','2027-01-02T13:32:32.378280+00:00','2027-01-02T13:32:32.379371+00:00');
INSERT INTO "revisions" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-eeea1c59019c',6,18,'c732010ce83674d90ccac8955a92c114','b4622cef52e0814ef93c5e9d2a2eb1da',NULL,'5d2a4147725533b00312677a1812bf15',NULL,'strategies_and_hard_rules',NULL,'retired',0,'user','[]','2027-01-02T13:32:32.378280+00:00','2027-01-02T13:32:32.382960+00:00');
INSERT INTO "revisions" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-61ee2362b8b2',7,19,'3ad66424a69b5991bca2e2ff1e7c8bc3','4867210a76b11f0441547425fbab2822',NULL,NULL,'4cee0475f7f9bbd9fc25284ee546e3db','strategies_and_hard_rules',NULL,'live',0,'user','[]','2027-01-02T13:32:32.439779+00:00','2027-01-02T13:32:32.441165+00:00');
INSERT INTO "revisions" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-67aef05154f2',8,20,'d679988e66dea0065d475beca9e84221','aadbbd392c1d6a0d34af400e6d04abd1',NULL,NULL,NULL,'strategies_and_hard_rules',NULL,'pending',0,'agent','[]','2027-01-02T13:32:32.442241+00:00','2027-01-02T13:32:32.443295+00:00');
CREATE TABLE servings (
	org_id VARCHAR(64) NOT NULL, 
	project_id VARCHAR(64) NOT NULL, 
	episode_id VARCHAR(64) NOT NULL, 
	position INTEGER NOT NULL, 
	lesson_id VARCHAR(64) NOT NULL, 
	log_id BIGINT NOT NULL, 
	probability DOUBLE NOT NULL, 
	PRIMARY KEY (project_id, episode_id, position), 
	FOREIGN KEY(project_id) REFERENCES projects (id)
);
INSERT INTO "servings" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','e8a6e1aa-c78f-44c5-a4a1-1f8e9d4ba1f1',0,'ctx-3d642bcf7885',7596870912472985,1.0);
INSERT INTO "servings" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','e8a6e1aa-c78f-44c5-a4a1-1f8e9d4ba1f1',1,'ctx-4b848abbb1eb',3658278560473707,1.0);
INSERT INTO "servings" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','e8a6e1aa-c78f-44c5-a4a1-1f8e9d4ba1f1',2,'ctx-2bb7fc3141ae',2036644435019645,1.0);
INSERT INTO "servings" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','e8a6e1aa-c78f-44c5-a4a1-1f8e9d4ba1f1',3,'ctx-28ef8b975036',247439073438293,1.0);
INSERT INTO "servings" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','e8a6e1aa-c78f-44c5-a4a1-1f8e9d4ba1f1',4,'ctx-00408377fab9',1206214313708572,1.0);
INSERT INTO "servings" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','40034367-f63a-4124-a2e3-b781a83be1c1',0,'ctx-8c193ccdee38',3408263129911626,1.0);
INSERT INTO "servings" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','40034367-f63a-4124-a2e3-b781a83be1c1',1,'ctx-4b848abbb1eb',4960035096603518,1.0);
INSERT INTO "servings" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','40034367-f63a-4124-a2e3-b781a83be1c1',2,'ctx-2bb7fc3141ae',8750132097414341,1.0);
INSERT INTO "servings" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','40034367-f63a-4124-a2e3-b781a83be1c1',3,'ctx-d50751e22b66',1396985164573792,1.0);
INSERT INTO "servings" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','40034367-f63a-4124-a2e3-b781a83be1c1',4,'ctx-d649d3cfce6e',8914348843450515,1.0);
INSERT INTO "servings" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','0fdba940-42f3-49ed-ab7e-addd2f052584',0,'ctx-4b848abbb1eb',3655587026825121,1.0);
INSERT INTO "servings" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','0fdba940-42f3-49ed-ab7e-addd2f052584',1,'ctx-8c193ccdee38',8689388588399627,1.0);
INSERT INTO "servings" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','0fdba940-42f3-49ed-ab7e-addd2f052584',2,'ctx-3d642bcf7885',4267025521058072,1.0);
INSERT INTO "servings" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','0fdba940-42f3-49ed-ab7e-addd2f052584',3,'ctx-9c6bc821ce5f',1800816589617317,1.0);
INSERT INTO "servings" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','0fdba940-42f3-49ed-ab7e-addd2f052584',4,'ctx-2bb7fc3141ae',2610850523529940,1.0);
INSERT INTO "servings" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','2bfeb58d-2bfe-4198-a014-e27a42040755',0,'ctx-8c193ccdee38',761373327915513,1.0);
INSERT INTO "servings" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','2bfeb58d-2bfe-4198-a014-e27a42040755',1,'ctx-4b848abbb1eb',4155878748129231,1.0);
INSERT INTO "servings" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','2bfeb58d-2bfe-4198-a014-e27a42040755',2,'ctx-2bb7fc3141ae',3786926623544258,1.0);
INSERT INTO "servings" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','2bfeb58d-2bfe-4198-a014-e27a42040755',3,'ctx-d50751e22b66',5085431986201060,1.0);
INSERT INTO "servings" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','2bfeb58d-2bfe-4198-a014-e27a42040755',4,'ctx-3d642bcf7885',4379919848114055,1.0);
INSERT INTO "servings" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','06280d60-7d35-494d-a680-c17e37108de0',0,'ctx-8c193ccdee38',541427319614439,1.0);
INSERT INTO "servings" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','06280d60-7d35-494d-a680-c17e37108de0',1,'ctx-3d642bcf7885',1948568708659903,1.0);
INSERT INTO "servings" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','06280d60-7d35-494d-a680-c17e37108de0',2,'ctx-2bb7fc3141ae',545006029900358,1.0);
INSERT INTO "servings" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','06280d60-7d35-494d-a680-c17e37108de0',3,'ctx-045f37d4dd70',8093518897802070,1.0);
INSERT INTO "servings" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','06280d60-7d35-494d-a680-c17e37108de0',4,'ctx-2f718e2dc493',8899724004290228,1.0);
INSERT INTO "servings" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','36097804-da51-4b88-ae58-22fdb6ada9a2',0,'ctx-4b848abbb1eb',1699062606541502,1.0);
INSERT INTO "servings" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','36097804-da51-4b88-ae58-22fdb6ada9a2',1,'ctx-8c193ccdee38',7810729912121058,1.0);
INSERT INTO "servings" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','36097804-da51-4b88-ae58-22fdb6ada9a2',2,'ctx-3d642bcf7885',2163152631795423,1.0);
INSERT INTO "servings" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','36097804-da51-4b88-ae58-22fdb6ada9a2',3,'ctx-be0417112a56',2153450665214195,1.0);
INSERT INTO "servings" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','36097804-da51-4b88-ae58-22fdb6ada9a2',4,'ctx-2bb7fc3141ae',8127243085034347,1.0);
INSERT INTO "servings" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','22d9b430-b383-4467-a43a-a322679db9a6',0,'ctx-8c193ccdee38',7336683986253983,1.0);
INSERT INTO "servings" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','22d9b430-b383-4467-a43a-a322679db9a6',1,'ctx-3d642bcf7885',847583293135451,1.0);
INSERT INTO "servings" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','22d9b430-b383-4467-a43a-a322679db9a6',2,'ctx-2bb7fc3141ae',922056177526180,1.0);
INSERT INTO "servings" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','22d9b430-b383-4467-a43a-a322679db9a6',3,'ctx-045f37d4dd70',5754838562431942,1.0);
INSERT INTO "servings" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','22d9b430-b383-4467-a43a-a322679db9a6',4,'ctx-4b848abbb1eb',8140199713873076,1.0);
INSERT INTO "servings" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','a7778b1c-a997-47fe-a1c8-135b0ba8a093',0,'ctx-3d642bcf7885',8593013130760711,1.0);
INSERT INTO "servings" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','a7778b1c-a997-47fe-a1c8-135b0ba8a093',1,'ctx-8c193ccdee38',7967206376797052,1.0);
INSERT INTO "servings" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','a7778b1c-a997-47fe-a1c8-135b0ba8a093',2,'ctx-4b848abbb1eb',6722640669570147,1.0);
INSERT INTO "servings" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','a7778b1c-a997-47fe-a1c8-135b0ba8a093',3,'ctx-9c6bc821ce5f',4221050529167250,1.0);
INSERT INTO "servings" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','a7778b1c-a997-47fe-a1c8-135b0ba8a093',4,'ctx-be0417112a56',678523450454655,1.0);
INSERT INTO "servings" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','999a087b-f31c-47a7-a110-272c0334eab8',0,'ctx-3d642bcf7885',8946962300768073,1.0);
INSERT INTO "servings" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','999a087b-f31c-47a7-a110-272c0334eab8',1,'ctx-4b848abbb1eb',4535610119808838,1.0);
INSERT INTO "servings" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','999a087b-f31c-47a7-a110-272c0334eab8',2,'ctx-2bb7fc3141ae',4563294244360514,1.0);
INSERT INTO "servings" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','999a087b-f31c-47a7-a110-272c0334eab8',3,'ctx-28ef8b975036',3320882091833434,1.0);
INSERT INTO "servings" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','999a087b-f31c-47a7-a110-272c0334eab8',4,'ctx-8c193ccdee38',4512114248798005,1.0);
INSERT INTO "servings" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','b3c330bb-13dd-407b-a0d8-dde24fc896d1',0,'ctx-3d642bcf7885',5861065791791955,1.0);
INSERT INTO "servings" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','b3c330bb-13dd-407b-a0d8-dde24fc896d1',1,'ctx-4b848abbb1eb',7579439052355022,1.0);
INSERT INTO "servings" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','b3c330bb-13dd-407b-a0d8-dde24fc896d1',2,'ctx-2bb7fc3141ae',3116817957847808,1.0);
INSERT INTO "servings" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','b3c330bb-13dd-407b-a0d8-dde24fc896d1',3,'ctx-00408377fab9',2466714654378112,1.0);
INSERT INTO "servings" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','b3c330bb-13dd-407b-a0d8-dde24fc896d1',4,'ctx-8c193ccdee38',8106767460844978,1.0);
INSERT INTO "servings" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','d6b0e8e5-0ab3-49ed-a326-8e627828c0c0',0,'ctx-8c193ccdee38',7239715142803140,1.0);
INSERT INTO "servings" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','d6b0e8e5-0ab3-49ed-a326-8e627828c0c0',1,'ctx-3d642bcf7885',6921892544756337,1.0);
INSERT INTO "servings" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','d6b0e8e5-0ab3-49ed-a326-8e627828c0c0',2,'ctx-2bb7fc3141ae',1471195039999948,1.0);
INSERT INTO "servings" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','d6b0e8e5-0ab3-49ed-a326-8e627828c0c0',3,'ctx-2f718e2dc493',3366746239814112,1.0);
INSERT INTO "servings" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','d6b0e8e5-0ab3-49ed-a326-8e627828c0c0',4,'ctx-4b848abbb1eb',4431847720973668,1.0);
INSERT INTO "servings" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','5720be2c-8c97-4fa3-acdc-83355b731241',0,'ctx-8c193ccdee38',4618948207401114,1.0);
INSERT INTO "servings" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','5720be2c-8c97-4fa3-acdc-83355b731241',1,'ctx-4b848abbb1eb',6645924177577222,1.0);
INSERT INTO "servings" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','5720be2c-8c97-4fa3-acdc-83355b731241',2,'ctx-2bb7fc3141ae',3185839143685097,1.0);
INSERT INTO "servings" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','5720be2c-8c97-4fa3-acdc-83355b731241',3,'ctx-d649d3cfce6e',7307466188038399,1.0);
INSERT INTO "servings" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','5720be2c-8c97-4fa3-acdc-83355b731241',4,'ctx-3d642bcf7885',8775027647130375,1.0);
INSERT INTO "servings" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','11f5a658-9f4b-463a-ace2-0c77e3d4c211',0,'ctx-8c193ccdee38',1196865834844586,0.81);
INSERT INTO "servings" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','11f5a658-9f4b-463a-ace2-0c77e3d4c211',1,'ctx-00408377fab9',223640491250226,0.81);
INSERT INTO "servings" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','11f5a658-9f4b-463a-ace2-0c77e3d4c211',2,'ctx-28ef8b975036',8257807276909406,7.2900000000000009237e-01);
CREATE TABLE spending (
	org_id VARCHAR(64) NOT NULL, 
	project_id VARCHAR(64) NOT NULL, 
	id VARCHAR(64) NOT NULL, 
	kind VARCHAR(64) NOT NULL, 
	model TEXT NOT NULL, 
	usage JSON NOT NULL, 
	created_at VARCHAR(32) NOT NULL, 
	PRIMARY KEY (project_id, id), 
	FOREIGN KEY(project_id) REFERENCES projects (id)
);
INSERT INTO "spending" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','811c7fed-ceed-4f6a-a22c-aa0904db145f','train','pupil','{"calls": 15, "failed_calls": 0, "replayed_calls": 0, "input_tokens": 2026, "cache_read_tokens": 0, "cache_write_tokens": 0, "output_tokens": 141, "calls_without_usage": 0, "cost": 0.0, "calls_by_role": {"generator": 12, "reflector": 3}, "prompt_chars": 5705}','2027-01-02T13:32:32.367907+00:00');
CREATE TABLE tallied (
	org_id VARCHAR(64) NOT NULL, 
	project_id VARCHAR(64) NOT NULL, 
	feedback_clock BIGINT NOT NULL, 
	erasures INTEGER NOT NULL, 
	spent_until VARCHAR(32) NOT NULL, 
	PRIMARY KEY (project_id), 
	FOREIGN KEY(project_id) REFERENCES projects (id)
);
INSERT INTO "tallied" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1',29,0,'');
CREATE TABLE tallies (
	org_id VARCHAR(64) NOT NULL, 
	project_id VARCHAR(64) NOT NULL, 
	measure VARCHAR(64) NOT NULL, 
	grain INTEGER NOT NULL, 
	period VARCHAR(32) NOT NULL, 
	amount DOUBLE NOT NULL, 
	PRIMARY KEY (project_id, measure, grain, period), 
	FOREIGN KEY(project_id) REFERENCES projects (id)
);
INSERT INTO "tallies" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','success',16,'2027-01-02T13:32',5.0);
INSERT INTO "tallies" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','success',13,'2027-01-02T13',5.0);
INSERT INTO "tallies" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','success',10,'2027-01-02',5.0);
INSERT INTO "tallies" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','failure',16,'2027-01-02T13:32',3.0);
INSERT INTO "tallies" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','failure',13,'2027-01-02T13',3.0);
INSERT INTO "tallies" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','failure',10,'2027-01-02',3.0);
CREATE TABLE teachers (
	org_id VARCHAR(64) NOT NULL, 
	project_id VARCHAR(64) NOT NULL, 
	episode_id VARCHAR(64) NOT NULL, 
	user VARCHAR(64) NOT NULL, 
	PRIMARY KEY (project_id, episode_id, user), 
	FOREIGN KEY(project_id) REFERENCES projects (id)
);
CREATE TABLE texts (
	org_id VARCHAR(64) NOT NULL, 
	project_id VARCHAR(64) NOT NULL, 
	id VARCHAR(64) NOT NULL, 
	body TEXT NOT NULL, 
	PRIMARY KEY (project_id, id), 
	FOREIGN KEY(project_id) REFERENCES projects (id)
);
INSERT INTO "texts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','482302d406973cee97651fc269f738c6','A crate of apples, order 1000');
INSERT INTO "texts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','aefc6808ba25ccfb38e77a3b253deaf9','A crate of candles, order 1002');
INSERT INTO "texts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','cbeaf4d59e348ebcc437f6f778b99fc0','A crate of bricks, order 1001');
INSERT INTO "texts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','a669dc0c25aaf4eb33642778457bc5a9','A crate of candles, order 1010');
INSERT INTO "texts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','1ee4a68e2e15e3994ea5614469630e75','A crate of drums, order 1003');
INSERT INTO "texts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','dc76feb63bd06dd31f77bb7e275efbde','A crate of bricks, order 1009');
INSERT INTO "texts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','a22cd7fc34241d5b67f9fb03838a851a','A crate of drums, order 1011');
INSERT INTO "texts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','731528f2cadd432442d79fa61c160b01','A crate of bricks, order 1005');
INSERT INTO "texts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','a0494a74ac04389c399be4630aa9e466','A crate of apples, order 1008');
INSERT INTO "texts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','314c9c8621f43daa020ef1fbb0bba09d','A crate of apples, order 1004');
INSERT INTO "texts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','e1ac0eaf7efb0b5cd01c4e0253b84e21','A crate of drums, order 1007');
INSERT INTO "texts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','b65baca620643dd6e20e6566dc211422','A crate of candles, order 1006');
INSERT INTO "texts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','a5a764b2f72e4ce2b5c56b3217c47b50','west');
INSERT INTO "texts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','8428421da8730723237ab5e253b0eea2','{"expected": "north"}');
INSERT INTO "texts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','c2b5a629c854bf71ebd90eeac4c05a99','{"expected": "east"}');
INSERT INTO "texts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','0dabe223aad9f4cb75640988443123ff','{"expected": "south"}');
INSERT INTO "texts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','313ba7c827be8903e85b34e0ed7baa83','{"expected": "west"}');
INSERT INTO "texts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','159e680cad6b8abed0807bb5f9d39e1e','north');
INSERT INTO "texts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','d6f25117f85711fe5e5baf24cc0664d0','east');
INSERT INTO "texts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','472b13ddef254d2e19ad90869084fd49','south');
INSERT INTO "texts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ec32a90c1202bde9fbdcac8d99c1d61c','If the input is about apples, answer north.');
INSERT INTO "texts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','4d5c9392b6d29f40bdd9596cde4fa820','The goods decide the dock.');
INSERT INTO "texts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ea31404c7af1303de72b66b4d9b0c707','{"label": "north"}');
INSERT INTO "texts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','368d189fe7f81529f25680176bd7d9b6','If the input is about candles, answer east.');
INSERT INTO "texts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','287c1a16be5add34b510e8dabd6c3071','{"label": "east"}');
INSERT INTO "texts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','5e33bea561b31823eeb952d6b0b04a75','If the input is about bricks, answer south.');
INSERT INTO "texts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','d83cd80e42320ea052932524f5107000','{"label": "south"}');
INSERT INTO "texts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','839e322e80b1c9731b5eeabeed4e8455','{"instructions": "Pick the dock.", "changed": [], "rejected": [], "notes": ["With fewer than 20 rows none is held out, so lessons go live unproven."]}');
INSERT INTO "texts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ed614fa39e36ba3552bef71a615a48b6','Refunds above $50 need approval.');
INSERT INTO "texts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','5230f5803944b48912169d953bec0d1f','Refunds above $80 need approval.');
INSERT INTO "texts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','29e29785d9da136dcaf8fe86595eb2a0','提交之前先运行数据库迁移');
INSERT INTO "texts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','b4622cef52e0814ef93c5e9d2a2eb1da','Always escalate.');
INSERT INTO "texts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','5d2a4147725533b00312677a1812bf15','Too broad.');
INSERT INTO "texts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','b96e76afcfef6636daf6a3f772955271','wants a refund of $90');
INSERT INTO "texts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','b2c2bf275f0dbcfcd3bc789e52eb710f','Escalated.');
INSERT INTO "texts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','5be91ac80dafa919d0b328bb630d64fb','[{"tool": "billing.refund", "ok": true}]');
INSERT INTO "texts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','e5101f06e3e1124a0ab00848df1a5a80','billing.refund');
INSERT INTO "texts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','801c3387ee494812ec79070d4d6173e0','It was right after all.');
INSERT INTO "texts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','56d0183c146093a584c7ff4d1d5ddba2','Reset a password');
INSERT INTO "texts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ca555cd71cee1f1c0f2af15b2619e45d','Sent the wrong link.');
INSERT INTO "texts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','7ce2f46c8cabfbd26d7bbbbe3f5236db','{"task": "Reset a password"}');
INSERT INTO "texts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','78adf6eabee5f329baca7536f5ca8408','Answer {{name}}. Be brief.');
INSERT INTO "texts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','0d466fbc390487f6d7d773d1c373e191','["Be brief."]');
INSERT INTO "texts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','07887d6e6d6c13332f9fa7320aa3b683','Answer {{name}} warmly. Be brief.');
INSERT INTO "texts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','43843c53ce10144c1b2c0d58532ef235','name: the customer');
INSERT INTO "texts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','d5970f5272e1d6947076ef1de051ef7a','{"prompt": "reply", "prompt_version": 1, "variables": {"name": "the customer"}, "message": false}');
INSERT INTO "texts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','4867210a76b11f0441547425fbab2822','Use uv, not pip.');
INSERT INTO "texts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','4cee0475f7f9bbd9fc25284ee546e3db','{"triggers": {"commands": ["pip install"]}, "guard": "approved"}');
INSERT INTO "texts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','aadbbd392c1d6a0d34af400e6d04abd1','Offer a voucher for a late order.');
INSERT INTO "texts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','10f13b1db3f2237bd71ff7ebc57a024a','A crate of apples');
INSERT INTO "texts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','62f98513890a8bf247c41fcdfea878ea','Done.');
INSERT INTO "texts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','5e0fff1dfefdc5aa45ca26691cb77d92','{"model": "pupil"}');
INSERT INTO "texts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','08aed2fb6a3e0c5b29b5fb42f2b3e154','Track a parcel');
INSERT INTO "texts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','893f7807866ba7b817da78b5dfd1a925','It is on its way.');
INSERT INTO "texts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ff85816ea716a1fafdf2ce291acf8fa5','{"task": "Track a parcel", "untrusted": true}');
CREATE TABLE tool_calls (
	org_id VARCHAR(64) NOT NULL, 
	project_id VARCHAR(64) NOT NULL, 
	episode_id VARCHAR(64) NOT NULL, 
	position INTEGER NOT NULL, 
	tool_id VARCHAR(64) NOT NULL, 
	failed BOOLEAN NOT NULL, 
	code_id VARCHAR(64), 
	duration_ms DOUBLE, 
	breaker VARCHAR(64), 
	created_at VARCHAR(32) NOT NULL, 
	PRIMARY KEY (project_id, episode_id, position), 
	FOREIGN KEY(project_id) REFERENCES projects (id)
);
INSERT INTO "tool_calls" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','58209009-4ec5-4e50-a771-0db7b4361d3c',0,'e5101f06e3e1124a0ab00848df1a5a80',0,NULL,NULL,NULL,'2027-01-02T13:32:32.393386+00:00');
INSERT INTO "tool_calls" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','11f5a658-9f4b-463a-ace2-0c77e3d4c211',0,'e5101f06e3e1124a0ab00848df1a5a80',0,NULL,NULL,NULL,'2027-01-02T13:32:32.453352+00:00');
CREATE TABLE trainings (
	org_id VARCHAR(64) NOT NULL, 
	project_id VARCHAR(64) NOT NULL, 
	job_id VARCHAR(64) NOT NULL, 
	figures JSON NOT NULL, 
	words_id VARCHAR(64), 
	created_at VARCHAR(32) NOT NULL, 
	updated_at VARCHAR(32) NOT NULL, 
	PRIMARY KEY (project_id, job_id), 
	FOREIGN KEY(project_id) REFERENCES projects (id)
);
INSERT INTO "trainings" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','59d055bc-a241-445e-aa8f-f15b1cb6f79f','{"metric": "label", "usage": {"calls": 15, "failed_calls": 0, "replayed_calls": 0, "input_tokens": 2026, "cache_read_tokens": 0, "cache_write_tokens": 0, "output_tokens": 141, "calls_without_usage": 0, "cost": 0.0, "calls_by_role": {"generator": 12, "reflector": 3}, "prompt_chars": 5705}, "curve": [0.25], "stage": ["Starting", 0, 1], "verdict": "unproven", "version": 1, "rows": {"learn": 12, "held_out": 0, "test": 0}, "edits": {"examples": 12, "add": 3, "update": 0, "merge": 0, "retire": 0}, "test": null}','839e322e80b1c9731b5eeabeed4e8455','2027-01-02T13:32:32.315187+00:00','2027-01-02T13:32:32.366408+00:00');
CREATE TABLE turns (
	org_id VARCHAR(64) NOT NULL, 
	project_id VARCHAR(64) NOT NULL, 
	duty VARCHAR(64) NOT NULL, 
	holder VARCHAR(64), 
	due_at DOUBLE NOT NULL, 
	failures INTEGER NOT NULL, 
	problem TEXT, 
	PRIMARY KEY (project_id, duty), 
	FOREIGN KEY(project_id) REFERENCES projects (id)
);
CREATE TABLE users (
	id VARCHAR(64) NOT NULL, 
	email TEXT NOT NULL, 
	created_at VARCHAR(32) NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "users" VALUES('usr_a48221bde8467fc0ddf7','admin@example.com','2027-01-02T13:32:32.488220+00:00');
CREATE TABLE vectors (
	org_id VARCHAR(64) NOT NULL, 
	project_id VARCHAR(64) NOT NULL, 
	embedder VARCHAR(64) NOT NULL, 
	text_id VARCHAR(64) NOT NULL, 
	vector BLOB NOT NULL, 
	PRIMARY KEY (project_id, embedder, text_id), 
	FOREIGN KEY(project_id) REFERENCES projects (id)
);
CREATE TABLE verdicts (
	org_id VARCHAR(64) NOT NULL, 
	project_id VARCHAR(64) NOT NULL, 
	episode_id VARCHAR(64) NOT NULL, 
	status VARCHAR(64) NOT NULL, 
	traffic BOOLEAN NOT NULL, 
	created_at VARCHAR(32) NOT NULL, 
	PRIMARY KEY (project_id, episode_id), 
	FOREIGN KEY(project_id) REFERENCES projects (id)
);
INSERT INTO "verdicts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','06280d60-7d35-494d-a680-c17e37108de0','success',0,'2027-01-02T13:32:32.347085+00:00');
INSERT INTO "verdicts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','0fdba940-42f3-49ed-ab7e-addd2f052584','failure',0,'2027-01-02T13:32:32.347076+00:00');
INSERT INTO "verdicts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','11f5a658-9f4b-463a-ace2-0c77e3d4c211','success',1,'2027-01-02T13:32:32.450206+00:00');
INSERT INTO "verdicts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','22d9b430-b383-4467-a43a-a322679db9a6','success',0,'2027-01-02T13:32:32.347094+00:00');
INSERT INTO "verdicts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','2bfeb58d-2bfe-4198-a014-e27a42040755','failure',0,'2027-01-02T13:32:32.347080+00:00');
INSERT INTO "verdicts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','36097804-da51-4b88-ae58-22fdb6ada9a2','failure',0,'2027-01-02T13:32:32.347089+00:00');
INSERT INTO "verdicts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','40034367-f63a-4124-a2e3-b781a83be1c1','failure',0,'2027-01-02T13:32:32.347070+00:00');
INSERT INTO "verdicts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','509e98be-58f2-43bd-a8eb-32f50cc0466e','failure',1,'2027-01-02T13:32:32.427182+00:00');
INSERT INTO "verdicts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','5720be2c-8c97-4fa3-acdc-83355b731241','failure',0,'2027-01-02T13:32:32.347119+00:00');
INSERT INTO "verdicts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','58209009-4ec5-4e50-a771-0db7b4361d3c','success',1,'2027-01-02T13:32:32.388823+00:00');
INSERT INTO "verdicts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','639c6490-60e4-46f0-ab05-a9d55f32e648','success',1,'2027-01-02T13:32:32.421524+00:00');
INSERT INTO "verdicts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','95ec7ede-45a7-48d6-a874-78b282254312','failure',1,'2027-01-02T13:32:32.414041+00:00');
INSERT INTO "verdicts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','999a087b-f31c-47a7-a110-272c0334eab8','failure',0,'2027-01-02T13:32:32.347106+00:00');
INSERT INTO "verdicts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','9ec70b5e-f702-46b6-a934-914cf467d0a1','success',1,'2027-01-02T13:32:32.432777+00:00');
INSERT INTO "verdicts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','a7778b1c-a997-47fe-a1c8-135b0ba8a093','failure',0,'2027-01-02T13:32:32.347101+00:00');
INSERT INTO "verdicts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','b3c330bb-13dd-407b-a0d8-dde24fc896d1','failure',0,'2027-01-02T13:32:32.347111+00:00');
INSERT INTO "verdicts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','d1036dc0-84f1-4a98-af18-6e3e67c662cd','failure',1,'2027-01-02T13:32:32.400584+00:00');
INSERT INTO "verdicts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','d6b0e8e5-0ab3-49ed-a326-8e627828c0c0','success',0,'2027-01-02T13:32:32.347115+00:00');
INSERT INTO "verdicts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','e8a6e1aa-c78f-44c5-a4a1-1f8e9d4ba1f1','failure',0,'2027-01-02T13:32:32.347056+00:00');
INSERT INTO "verdicts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','f035992c-2536-4029-ace2-9b120512b01a','success',1,'2027-01-02T13:32:32.618064+00:00');
CREATE TABLE versions (
	org_id VARCHAR(64) NOT NULL, 
	project_id VARCHAR(64) NOT NULL, 
	number INTEGER NOT NULL, 
	parent INTEGER NOT NULL, 
	note TEXT NOT NULL, 
	proven BOOLEAN NOT NULL, 
	evidence JSON NOT NULL, 
	created_at VARCHAR(32) NOT NULL, 
	PRIMARY KEY (project_id, number), 
	FOREIGN KEY(project_id) REFERENCES projects (id)
);
INSERT INTO "versions" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1',1,0,'train, epoch 1',0,'{}','2027-01-02T13:32:32.357908+00:00');
INSERT INTO "versions" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1',2,1,'add',0,'{}','2027-01-02T13:32:32.371765+00:00');
INSERT INTO "versions" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1',3,2,'update',0,'{}','2027-01-02T13:32:32.374856+00:00');
INSERT INTO "versions" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1',4,3,'add',0,'{}','2027-01-02T13:32:32.377247+00:00');
INSERT INTO "versions" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1',5,4,'add',0,'{}','2027-01-02T13:32:32.379371+00:00');
INSERT INTO "versions" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1',6,5,'retire',0,'{}','2027-01-02T13:32:32.382960+00:00');
INSERT INTO "versions" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1',7,6,'add',0,'{}','2027-01-02T13:32:32.441165+00:00');
INSERT INTO "versions" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1',8,7,'propose',0,'{}','2027-01-02T13:32:32.443295+00:00');
CREATE TABLE webhooks (
	id VARCHAR(64) NOT NULL, 
	url TEXT NOT NULL, 
	secret TEXT NOT NULL, 
	only_org VARCHAR(64), 
	only_project VARCHAR(64), 
	events JSON NOT NULL, 
	created_at VARCHAR(32) NOT NULL, 
	PRIMARY KEY (id)
);
CREATE TABLE workers (
	id VARCHAR(64) NOT NULL, 
	beats BIGINT NOT NULL, 
	seen_at VARCHAR(32) NOT NULL, 
	PRIMARY KEY (id)
);
CREATE INDEX assignments_by_age ON assignments (project_id, experiment_id, closed, created_at);
CREATE INDEX attempts_by_prompt ON attempts (project_id, slug, created_at);
CREATE INDEX counters_by_clock ON counters (project_id, clock);
CREATE INDEX episodes_by_session ON episodes (project_id, session);
CREATE INDEX episodes_by_time ON episodes (project_id, created_at);
CREATE INDEX experiments_by_subject ON experiments (project_id, slug, ended_at);
CREATE INDEX exposures_by_subject ON exposures (project_id, slug, created_at);
CREATE INDEX feedback_by_episode ON feedback (project_id, episode_id);
CREATE INDEX heads_by_clock ON heads (project_id, clock);
CREATE INDEX jobs_by_key ON jobs (project_id, "key");
CREATE INDEX jobs_by_status ON jobs (project_id, kind, status, created_at);
CREATE INDEX quotas_by_expiry ON quotas (project_id, expires_at);
CREATE INDEX revisions_by_key ON revisions (project_id, "key");
CREATE INDEX revisions_by_position ON revisions (project_id, position);
CREATE INDEX revisions_by_version ON revisions (project_id, version);
CREATE INDEX servings_by_log_id ON servings (project_id, log_id);
CREATE INDEX spending_by_time ON spending (project_id, created_at);
CREATE INDEX audit_by_time ON audit (org_id, created_at);
CREATE UNIQUE INDEX credentials_by_hash ON credentials (hash);
CREATE INDEX credentials_by_kind ON credentials (kind, org_id);
CREATE INDEX credentials_by_user ON credentials (user_id);
CREATE INDEX members_by_user ON members (user_id);
CREATE INDEX deliveries_by_time ON deliveries (project_id, due_at);
CREATE INDEX effects_by_proof ON effects (project_id, proven);
CREATE INDEX receipts_by_time ON receipts (project_id, created_at);
CREATE INDEX tool_calls_by_time ON tool_calls (project_id, created_at, position);
CREATE INDEX trainings_by_time ON trainings (project_id, created_at);
CREATE INDEX verdicts_by_status ON verdicts (project_id, status, created_at, episode_id);
CREATE INDEX jobs_by_episode ON jobs (project_id, episode_id);
CREATE INDEX outputs_by_part ON outputs (project_id, part_of);
COMMIT;
