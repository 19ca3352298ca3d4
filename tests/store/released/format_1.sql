BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('1');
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
INSERT INTO "assignments" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','exp-1cefe32c6c4b','5609bbb0d09bccdc9afcf2843dba6345','10f9e679-cf25-4da5-a189-fe34be568c34','{"treated": false, "share": 0.05, "centres": {"outcome": 0.5}, "scores": {"outcome": 0.0}, "episodes": {"outcome": "10f9e679-cf25-4da5-a189-fe34be568c34"}, "closed": false}',0,'2027-01-02T12:08:11.315928+00:00');
INSERT INTO "assignments" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','exp-1cefe32c6c4b','56da4759763fed9711ea145bba59b345','1fbe3fc3-03d2-4b7f-a8fd-b079bcf8fb2f','{"treated": false, "share": 0.05, "centres": {"outcome": 0.3333333333333333}, "scores": {"outcome": 1.0}, "episodes": {"outcome": "1fbe3fc3-03d2-4b7f-a8fd-b079bcf8fb2f"}, "closed": false}',0,'2027-01-02T12:08:11.325827+00:00');
INSERT INTO "assignments" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','exp-1cefe32c6c4b','e5685df6161e71e36649908ff5e4200b','db4c49ef-203f-406f-a412-ab68c61791ee','{"treated": false, "share": 0.05, "centres": {"outcome": 0.5}, "scores": {"outcome": 0.0}, "episodes": {"outcome": "db4c49ef-203f-406f-a412-ab68c61791ee"}, "closed": false}',0,'2027-01-02T12:08:11.333999+00:00');
INSERT INTO "assignments" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','exp-1cefe32c6c4b','313db66e4db78e6eb27ac149b30f0080','bc81ce48-e913-4a82-ac86-995a3b136231','{"treated": false, "share": 0.05, "centres": {"outcome": 0.4}, "scores": {"outcome": 1.0}, "episodes": {"outcome": "bc81ce48-e913-4a82-ac86-995a3b136231"}, "closed": false}',0,'2027-01-02T12:08:11.342172+00:00');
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
INSERT INTO "counters" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-3d642bcf7885',0,0,0,0,3,8,0.0,0.0,28);
INSERT INTO "counters" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-4b848abbb1eb',0,0,2,9,0,0,0.0,0.0,28);
INSERT INTO "counters" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-2bb7fc3141ae',0,0,0,0,3,8,0.0,0.0,28);
INSERT INTO "counters" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-28ef8b975036',0,0,0,0,0,2,0.0,0.0,28);
INSERT INTO "counters" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-00408377fab9',0,0,0,0,0,2,0.0,0.0,28);
INSERT INTO "counters" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-8c193ccdee38',0,0,0,0,3,8,0.0,0.0,28);
INSERT INTO "counters" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-d50751e22b66',0,0,0,0,0,2,0.0,0.0,28);
INSERT INTO "counters" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-d649d3cfce6e',0,0,0,0,0,2,0.0,0.0,28);
INSERT INTO "counters" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-9c6bc821ce5f',0,0,0,0,0,2,0.0,0.0,28);
INSERT INTO "counters" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-045f37d4dd70',0,0,2,0,0,0,0.0,0.0,28);
INSERT INTO "counters" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-2f718e2dc493',0,0,2,0,0,0,0.0,0.0,28);
INSERT INTO "counters" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-be0417112a56',0,0,0,0,0,2,0.0,0.0,28);
INSERT INTO "counters" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-6a8bb95a3f5b',0,0,1,0,0,0,0.0,0.0,28);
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
INSERT INTO "episodes" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','e8a6e1aa-c78f-44c5-a4a1-1f8e9d4ba1f1','train','482302d406973cee97651fc269f738c6',0,NULL,NULL,NULL,'2027-01-02T12:08:11.255022+00:00');
INSERT INTO "episodes" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','40034367-f63a-4124-a2e3-b781a83be1c1','train','aefc6808ba25ccfb38e77a3b253deaf9',0,NULL,NULL,NULL,'2027-01-02T12:08:11.255032+00:00');
INSERT INTO "episodes" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','0fdba940-42f3-49ed-ab7e-addd2f052584','train','cbeaf4d59e348ebcc437f6f778b99fc0',0,NULL,NULL,NULL,'2027-01-02T12:08:11.255037+00:00');
INSERT INTO "episodes" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','2bfeb58d-2bfe-4198-a014-e27a42040755','train','a669dc0c25aaf4eb33642778457bc5a9',0,NULL,NULL,NULL,'2027-01-02T12:08:11.255042+00:00');
INSERT INTO "episodes" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','06280d60-7d35-494d-a680-c17e37108de0','train','1ee4a68e2e15e3994ea5614469630e75',0,NULL,NULL,NULL,'2027-01-02T12:08:11.255046+00:00');
INSERT INTO "episodes" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','36097804-da51-4b88-ae58-22fdb6ada9a2','train','dc76feb63bd06dd31f77bb7e275efbde',0,NULL,NULL,NULL,'2027-01-02T12:08:11.255050+00:00');
INSERT INTO "episodes" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','22d9b430-b383-4467-a43a-a322679db9a6','train','a22cd7fc34241d5b67f9fb03838a851a',0,NULL,NULL,NULL,'2027-01-02T12:08:11.255054+00:00');
INSERT INTO "episodes" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','a7778b1c-a997-47fe-a1c8-135b0ba8a093','train','731528f2cadd432442d79fa61c160b01',0,NULL,NULL,NULL,'2027-01-02T12:08:11.255060+00:00');
INSERT INTO "episodes" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','999a087b-f31c-47a7-a110-272c0334eab8','train','a0494a74ac04389c399be4630aa9e466',0,NULL,NULL,NULL,'2027-01-02T12:08:11.255064+00:00');
INSERT INTO "episodes" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','b3c330bb-13dd-407b-a0d8-dde24fc896d1','train','314c9c8621f43daa020ef1fbb0bba09d',0,NULL,NULL,NULL,'2027-01-02T12:08:11.255068+00:00');
INSERT INTO "episodes" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','d6b0e8e5-0ab3-49ed-a326-8e627828c0c0','train','e1ac0eaf7efb0b5cd01c4e0253b84e21',0,NULL,NULL,NULL,'2027-01-02T12:08:11.255072+00:00');
INSERT INTO "episodes" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','5720be2c-8c97-4fa3-acdc-83355b731241','train','b65baca620643dd6e20e6566dc211422',0,NULL,NULL,NULL,'2027-01-02T12:08:11.255078+00:00');
INSERT INTO "episodes" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','6dc28d61-0b48-42a9-a66b-084818b2cadd','recall','b96e76afcfef6636daf6a3f772955271',6,'ticket-1','ad38aec62f763dfc0180b20494bcb5cd',NULL,'2027-01-02T12:08:11.291964+00:00');
INSERT INTO "episodes" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','d1036dc0-84f1-4a98-af18-6e3e67c662cd','trace','56d0183c146093a584c7ff4d1d5ddba2',6,NULL,NULL,NULL,'2027-01-02T12:08:11.302373+00:00');
INSERT INTO "episodes" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','10f9e679-cf25-4da5-a189-fe34be568c34','prompt','43843c53ce10144c1b2c0d58532ef235',0,NULL,'6243d2540907fc6b36f8fb92b154d0ac','d5970f5272e1d6947076ef1de051ef7a','2027-01-02T12:08:11.315928+00:00');
INSERT INTO "episodes" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','1fbe3fc3-03d2-4b7f-a8fd-b079bcf8fb2f','prompt','43843c53ce10144c1b2c0d58532ef235',0,NULL,'998526bc8de1223b12c49b46d4426012','d5970f5272e1d6947076ef1de051ef7a','2027-01-02T12:08:11.325827+00:00');
INSERT INTO "episodes" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','db4c49ef-203f-406f-a412-ab68c61791ee','prompt','43843c53ce10144c1b2c0d58532ef235',0,NULL,'8426b252ee894fac9f24fb7d4b1d8f53','d5970f5272e1d6947076ef1de051ef7a','2027-01-02T12:08:11.333999+00:00');
INSERT INTO "episodes" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','bc81ce48-e913-4a82-ac86-995a3b136231','prompt','43843c53ce10144c1b2c0d58532ef235',0,NULL,'b28de95a6cacdf6a2e74877163dc3f16','d5970f5272e1d6947076ef1de051ef7a','2027-01-02T12:08:11.342172+00:00');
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
INSERT INTO "experiments" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','exp-1cefe32c6c4b','reply',1,2,'running',NULL,'The candidate has not been shown to be better on outcome.','{"metric": {"name": "outcome", "low": 0.0, "high": 1.0, "direction": "maximize"}, "guardrails": [], "shadow": false, "canary_weight": 5.0, "ramp_after": 50, "alpha": 0.05, "improvement_threshold": 0.01, "min_sample_size": 100, "max_days": 3650, "window_hours": 48.0, "wait_for_window": false, "missing": null, "approval": false, "rollback_on_regression": true, "seed": 1}','{"gain": 0.05, "users": 5586, "users_to_catch_harm": 928, "daily_users": null, "days": null, "in_time": null}','{"tests": {"outcome": {"closed": [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0], "everyone": [-0.0025166235215609385, -0.005904599132227607, -0.01105654296589845, -0.017174060558187224, -0.02430779829155847, -0.03344079552122568, -0.04663579506188521, -0.0744923214853638], "harm": [-4.986155799919633e-06, -2.714699864348174e-05, -9.363100052112855e-05, -0.00022161892648306716, -0.0004343962020707526, -0.0008001600426794722, -0.0014986222687927778, -0.0035488530992834055], "counts": [4, 0], "sums": [2.0, 0.0]}}, "users": [4, 0], "assigned": [[-0.12183682993883418, -0.29028277133934177, -0.5570482693340306, -0.8925742052568391, -1.3140162678881444, -1.9121432037719992, -2.9358767003208017, -6.437751649736402], [0.006310808566470652, 0.014709761783548957, 0.027275217142884195, 0.04188519946918162, 0.05851724006383639, 0.07921050918471885, 0.1080024072740239, 0.1649718341361964]], "scored": [[0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0], [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]], "stage": 0, "stage_from": 0}',26,'2027-01-02T12:08:11.311307+00:00',NULL);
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
INSERT INTO "exposures" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','10f9e679-cf25-4da5-a189-fe34be568c34','reply',1,'exp-1cefe32c6c4b','5609bbb0d09bccdc9afcf2843dba6345','2027-01-02T12:08:11.315928+00:00');
INSERT INTO "exposures" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','1fbe3fc3-03d2-4b7f-a8fd-b079bcf8fb2f','reply',1,'exp-1cefe32c6c4b','56da4759763fed9711ea145bba59b345','2027-01-02T12:08:11.325827+00:00');
INSERT INTO "exposures" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','db4c49ef-203f-406f-a412-ab68c61791ee','reply',1,'exp-1cefe32c6c4b','e5685df6161e71e36649908ff5e4200b','2027-01-02T12:08:11.333999+00:00');
INSERT INTO "exposures" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','bc81ce48-e913-4a82-ac86-995a3b136231','reply',1,'exp-1cefe32c6c4b','313db66e4db78e6eb27ac149b30f0080','2027-01-02T12:08:11.342172+00:00');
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
INSERT INTO "feedback" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1',1,'e8a6e1aa-c78f-44c5-a4a1-1f8e9d4ba1f1','outcome',0.0,NULL,'["ctx-4b848abbb1eb"]','[]','[]','[]','2027-01-02T12:08:11.260106+00:00');
INSERT INTO "feedback" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1',2,'40034367-f63a-4124-a2e3-b781a83be1c1','outcome',0.0,NULL,'["ctx-4b848abbb1eb"]','[]','[]','[]','2027-01-02T12:08:11.260115+00:00');
INSERT INTO "feedback" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1',3,'0fdba940-42f3-49ed-ab7e-addd2f052584','outcome',0.0,NULL,'["ctx-4b848abbb1eb"]','[]','[]','[]','2027-01-02T12:08:11.260117+00:00');
INSERT INTO "feedback" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1',4,'2bfeb58d-2bfe-4198-a014-e27a42040755','outcome',0.0,NULL,'["ctx-4b848abbb1eb"]','[]','[]','[]','2027-01-02T12:08:11.260120+00:00');
INSERT INTO "feedback" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1',5,'06280d60-7d35-494d-a680-c17e37108de0','outcome',1.0,NULL,'["ctx-045f37d4dd70", "ctx-2f718e2dc493"]','[]','[]','[]','2027-01-02T12:08:11.260122+00:00');
INSERT INTO "feedback" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1',6,'36097804-da51-4b88-ae58-22fdb6ada9a2','outcome',0.0,NULL,'["ctx-4b848abbb1eb"]','[]','[]','[]','2027-01-02T12:08:11.260124+00:00');
INSERT INTO "feedback" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1',7,'22d9b430-b383-4467-a43a-a322679db9a6','outcome',1.0,NULL,'["ctx-045f37d4dd70", "ctx-4b848abbb1eb"]','[]','[]','[]','2027-01-02T12:08:11.260126+00:00');
INSERT INTO "feedback" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1',8,'a7778b1c-a997-47fe-a1c8-135b0ba8a093','outcome',0.0,NULL,'["ctx-4b848abbb1eb"]','[]','[]','[]','2027-01-02T12:08:11.260129+00:00');
INSERT INTO "feedback" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1',9,'999a087b-f31c-47a7-a110-272c0334eab8','outcome',0.0,NULL,'["ctx-4b848abbb1eb"]','[]','[]','[]','2027-01-02T12:08:11.260131+00:00');
INSERT INTO "feedback" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1',10,'b3c330bb-13dd-407b-a0d8-dde24fc896d1','outcome',0.0,NULL,'["ctx-4b848abbb1eb"]','[]','[]','[]','2027-01-02T12:08:11.260133+00:00');
INSERT INTO "feedback" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1',11,'d6b0e8e5-0ab3-49ed-a326-8e627828c0c0','outcome',1.0,NULL,'["ctx-2f718e2dc493", "ctx-4b848abbb1eb"]','[]','[]','[]','2027-01-02T12:08:11.260135+00:00');
INSERT INTO "feedback" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1',12,'5720be2c-8c97-4fa3-acdc-83355b731241','outcome',0.0,NULL,'["ctx-4b848abbb1eb"]','[]','[]','[]','2027-01-02T12:08:11.260137+00:00');
INSERT INTO "feedback" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1',14,'6dc28d61-0b48-42a9-a66b-084818b2cadd','outcome',0.0,NULL,'["ctx-6a8bb95a3f5b"]','[]','[]','[]','2027-01-02T12:08:11.296079+00:00');
INSERT INTO "feedback" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1',16,'6dc28d61-0b48-42a9-a66b-084818b2cadd','outcome',1.0,'801c3387ee494812ec79070d4d6173e0','["ctx-6a8bb95a3f5b"]','[]','[]','[]','2027-01-02T12:08:11.299754+00:00');
INSERT INTO "feedback" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1',18,'d1036dc0-84f1-4a98-af18-6e3e67c662cd','outcome',0.0,NULL,'[]','[]','[]','[]','2027-01-02T12:08:11.303566+00:00');
INSERT INTO "feedback" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1',19,'10f9e679-cf25-4da5-a189-fe34be568c34','outcome',0.0,NULL,'[]','[]','[]','[]','2027-01-02T12:08:11.321011+00:00');
INSERT INTO "feedback" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1',20,'10f9e679-cf25-4da5-a189-fe34be568c34','metric:stars',0.0,NULL,'[]','[]','[]','[]','2027-01-02T12:08:11.323023+00:00');
INSERT INTO "feedback" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1',21,'1fbe3fc3-03d2-4b7f-a8fd-b079bcf8fb2f','outcome',1.0,NULL,'[]','[]','[]','[]','2027-01-02T12:08:11.330103+00:00');
INSERT INTO "feedback" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1',22,'1fbe3fc3-03d2-4b7f-a8fd-b079bcf8fb2f','metric:stars',0.25,NULL,'[]','[]','[]','[]','2027-01-02T12:08:11.331283+00:00');
INSERT INTO "feedback" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1',23,'db4c49ef-203f-406f-a412-ab68c61791ee','outcome',0.0,NULL,'[]','[]','[]','[]','2027-01-02T12:08:11.338352+00:00');
INSERT INTO "feedback" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1',24,'db4c49ef-203f-406f-a412-ab68c61791ee','metric:stars',0.5,NULL,'[]','[]','[]','[]','2027-01-02T12:08:11.339515+00:00');
INSERT INTO "feedback" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1',25,'bc81ce48-e913-4a82-ac86-995a3b136231','outcome',1.0,NULL,'[]','[]','[]','[]','2027-01-02T12:08:11.346280+00:00');
INSERT INTO "feedback" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1',26,'bc81ce48-e913-4a82-ac86-995a3b136231','metric:stars',0.75,NULL,'[]','[]','[]','[]','2027-01-02T12:08:11.347504+00:00');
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
INSERT INTO "heads" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-e96d7058de6a',1,1);
INSERT INTO "heads" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-f013da925f4e',1,1);
INSERT INTO "heads" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-04f36d6797a2',1,1);
INSERT INTO "heads" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-6a8bb95a3f5b',3,3);
INSERT INTO "heads" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-6503b91cd7fc',4,4);
INSERT INTO "heads" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-03a797eab75a',6,6);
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
	updated_at VARCHAR(32) NOT NULL, 
	PRIMARY KEY (project_id, id), 
	FOREIGN KEY(project_id) REFERENCES projects (id)
);
INSERT INTO "jobs" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','67bf77bd-c3f2-4479-a6cf-342046d70e67','train','df0460da25a00d465b0d11b50f422c34','done',1,NULL,NULL,'2027-01-02T12:08:11.221568+00:00','2027-01-02T12:08:11.269775+00:00');
INSERT INTO "jobs" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','cc695b9f-28cf-428a-a4cd-3985cd177c9a','reflect','fcdfbbe7e612dff74c518422f1c25b26','pending',0,'d1036dc0-84f1-4a98-af18-6e3e67c662cd',NULL,'2027-01-02T12:08:11.303770+00:00','2027-01-02T12:08:11.303785+00:00');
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
INSERT INTO "orgs" VALUES('org_086376e275276b8643de','local','2027-01-02T12:08:11.215291+00:00');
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
INSERT INTO "outputs" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','e8a6e1aa-c78f-44c5-a4a1-1f8e9d4ba1f1',1,'a5a764b2f72e4ce2b5c56b3217c47b50',NULL,NULL,NULL,'8428421da8730723237ab5e253b0eea2','2027-01-02T12:08:11.258079+00:00');
INSERT INTO "outputs" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','40034367-f63a-4124-a2e3-b781a83be1c1',1,'a5a764b2f72e4ce2b5c56b3217c47b50',NULL,NULL,NULL,'c2b5a629c854bf71ebd90eeac4c05a99','2027-01-02T12:08:11.258095+00:00');
INSERT INTO "outputs" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','0fdba940-42f3-49ed-ab7e-addd2f052584',1,'a5a764b2f72e4ce2b5c56b3217c47b50',NULL,NULL,NULL,'0dabe223aad9f4cb75640988443123ff','2027-01-02T12:08:11.258104+00:00');
INSERT INTO "outputs" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','2bfeb58d-2bfe-4198-a014-e27a42040755',1,'a5a764b2f72e4ce2b5c56b3217c47b50',NULL,NULL,NULL,'c2b5a629c854bf71ebd90eeac4c05a99','2027-01-02T12:08:11.258112+00:00');
INSERT INTO "outputs" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','06280d60-7d35-494d-a680-c17e37108de0',1,'a5a764b2f72e4ce2b5c56b3217c47b50',NULL,NULL,NULL,'313ba7c827be8903e85b34e0ed7baa83','2027-01-02T12:08:11.258120+00:00');
INSERT INTO "outputs" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','36097804-da51-4b88-ae58-22fdb6ada9a2',1,'a5a764b2f72e4ce2b5c56b3217c47b50',NULL,NULL,NULL,'0dabe223aad9f4cb75640988443123ff','2027-01-02T12:08:11.258128+00:00');
INSERT INTO "outputs" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','22d9b430-b383-4467-a43a-a322679db9a6',1,'a5a764b2f72e4ce2b5c56b3217c47b50',NULL,NULL,NULL,'313ba7c827be8903e85b34e0ed7baa83','2027-01-02T12:08:11.258136+00:00');
INSERT INTO "outputs" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','a7778b1c-a997-47fe-a1c8-135b0ba8a093',1,'a5a764b2f72e4ce2b5c56b3217c47b50',NULL,NULL,NULL,'0dabe223aad9f4cb75640988443123ff','2027-01-02T12:08:11.258146+00:00');
INSERT INTO "outputs" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','999a087b-f31c-47a7-a110-272c0334eab8',1,'a5a764b2f72e4ce2b5c56b3217c47b50',NULL,NULL,NULL,'8428421da8730723237ab5e253b0eea2','2027-01-02T12:08:11.258155+00:00');
INSERT INTO "outputs" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','b3c330bb-13dd-407b-a0d8-dde24fc896d1',1,'a5a764b2f72e4ce2b5c56b3217c47b50',NULL,NULL,NULL,'8428421da8730723237ab5e253b0eea2','2027-01-02T12:08:11.258162+00:00');
INSERT INTO "outputs" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','d6b0e8e5-0ab3-49ed-a326-8e627828c0c0',1,'a5a764b2f72e4ce2b5c56b3217c47b50',NULL,NULL,NULL,'313ba7c827be8903e85b34e0ed7baa83','2027-01-02T12:08:11.258170+00:00');
INSERT INTO "outputs" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','5720be2c-8c97-4fa3-acdc-83355b731241',1,'a5a764b2f72e4ce2b5c56b3217c47b50',NULL,NULL,NULL,'c2b5a629c854bf71ebd90eeac4c05a99','2027-01-02T12:08:11.258177+00:00');
INSERT INTO "outputs" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','6dc28d61-0b48-42a9-a66b-084818b2cadd',1,'b2c2bf275f0dbcfcd3bc789e52eb710f','5be91ac80dafa919d0b328bb630d64fb',NULL,NULL,NULL,'2027-01-02T12:08:11.294777+00:00');
INSERT INTO "outputs" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','d1036dc0-84f1-4a98-af18-6e3e67c662cd',1,'ca555cd71cee1f1c0f2af15b2619e45d',NULL,NULL,NULL,'7ce2f46c8cabfbd26d7bbbbe3f5236db','2027-01-02T12:08:11.302878+00:00');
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
INSERT INTO "projects" VALUES('prj_32adc3fba71ea7345db1','org_086376e275276b8643de','support',6,6,28,0,NULL,'{"instructions": "Pick the dock.", "inputs": [], "expected": null, "metric": "label", "labels": ["east", "north", "south", "west"], "fields": [], "number_answers": false}','{"top_k": 3}','2027-01-02T12:08:11.215291+00:00');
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
INSERT INTO "prompt_versions" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','reply',1,0,'78adf6eabee5f329baca7536f5ca8408','0d466fbc390487f6d7d773d1c373e191','user','','2027-01-02T12:08:11.306537+00:00');
INSERT INTO "prompt_versions" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','reply',2,1,'07887d6e6d6c13332f9fa7320aa3b683','0d466fbc390487f6d7d773d1c373e191','user','','2027-01-02T12:08:11.309521+00:00');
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
INSERT INTO "prompts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','reply','',1,'[]',NULL,'2027-01-02T12:08:11.305781+00:00');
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
INSERT INTO "revisions" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-8c193ccdee38',1,1,'168e2f4e384ef134d3d7479a243cc55d','482302d406973cee97651fc269f738c6','159e680cad6b8abed0807bb5f9d39e1e',NULL,NULL,'examples',NULL,'live',0,'train','[]','2027-01-02T12:08:11.229843+00:00','2027-01-02T12:08:11.265214+00:00');
INSERT INTO "revisions" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-3d642bcf7885',1,2,'232a2a89e4a7710fa100998ec50d5bd3','aefc6808ba25ccfb38e77a3b253deaf9','d6f25117f85711fe5e5baf24cc0664d0',NULL,NULL,'examples',NULL,'live',0,'train','[]','2027-01-02T12:08:11.229863+00:00','2027-01-02T12:08:11.265214+00:00');
INSERT INTO "revisions" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-be0417112a56',1,3,'304a8e35bd21eb9e627f1e5d9bed2b6e','cbeaf4d59e348ebcc437f6f778b99fc0','472b13ddef254d2e19ad90869084fd49',NULL,NULL,'examples',NULL,'live',0,'train','[]','2027-01-02T12:08:11.229874+00:00','2027-01-02T12:08:11.265214+00:00');
INSERT INTO "revisions" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-d649d3cfce6e',1,4,'71edc025fe8dbd2b0f2083aa8b403a8a','a669dc0c25aaf4eb33642778457bc5a9','d6f25117f85711fe5e5baf24cc0664d0',NULL,NULL,'examples',NULL,'live',0,'train','[]','2027-01-02T12:08:11.229885+00:00','2027-01-02T12:08:11.265214+00:00');
INSERT INTO "revisions" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-4b848abbb1eb',1,5,'7fc22b52b1b8fc3229abeeda6908867d','1ee4a68e2e15e3994ea5614469630e75','a5a764b2f72e4ce2b5c56b3217c47b50',NULL,NULL,'examples',NULL,'live',0,'train','[]','2027-01-02T12:08:11.229896+00:00','2027-01-02T12:08:11.265214+00:00');
INSERT INTO "revisions" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-9c6bc821ce5f',1,6,'9eaa28564d2472513d9fc9a057dd8d1d','dc76feb63bd06dd31f77bb7e275efbde','472b13ddef254d2e19ad90869084fd49',NULL,NULL,'examples',NULL,'live',0,'train','[]','2027-01-02T12:08:11.229907+00:00','2027-01-02T12:08:11.265214+00:00');
INSERT INTO "revisions" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-2f718e2dc493',1,7,'bc0be083c200ec6239ea8fa617cd43d7','a22cd7fc34241d5b67f9fb03838a851a','a5a764b2f72e4ce2b5c56b3217c47b50',NULL,NULL,'examples',NULL,'live',0,'train','[]','2027-01-02T12:08:11.229917+00:00','2027-01-02T12:08:11.265214+00:00');
INSERT INTO "revisions" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-2bb7fc3141ae',1,8,'c16d9851e17667321d39ed53992df526','731528f2cadd432442d79fa61c160b01','472b13ddef254d2e19ad90869084fd49',NULL,NULL,'examples',NULL,'live',0,'train','[]','2027-01-02T12:08:11.229932+00:00','2027-01-02T12:08:11.265214+00:00');
INSERT INTO "revisions" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-00408377fab9',1,9,'cf73387bc26886201168d7e4b0c79479','a0494a74ac04389c399be4630aa9e466','159e680cad6b8abed0807bb5f9d39e1e',NULL,NULL,'examples',NULL,'live',0,'train','[]','2027-01-02T12:08:11.229943+00:00','2027-01-02T12:08:11.265214+00:00');
INSERT INTO "revisions" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-28ef8b975036',1,10,'e54f99d328151d3647d678d8aaafc28b','314c9c8621f43daa020ef1fbb0bba09d','159e680cad6b8abed0807bb5f9d39e1e',NULL,NULL,'examples',NULL,'live',0,'train','[]','2027-01-02T12:08:11.229954+00:00','2027-01-02T12:08:11.265214+00:00');
INSERT INTO "revisions" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-045f37d4dd70',1,11,'e8f9d75d2f3c7887a3a2155d0a08c79e','e1ac0eaf7efb0b5cd01c4e0253b84e21','a5a764b2f72e4ce2b5c56b3217c47b50',NULL,NULL,'examples',NULL,'live',0,'train','[]','2027-01-02T12:08:11.229964+00:00','2027-01-02T12:08:11.265214+00:00');
INSERT INTO "revisions" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-d50751e22b66',1,12,'fa980302aade4ddb3452d01ec0add666','b65baca620643dd6e20e6566dc211422','d6f25117f85711fe5e5baf24cc0664d0',NULL,NULL,'examples',NULL,'live',0,'train','[]','2027-01-02T12:08:11.229974+00:00','2027-01-02T12:08:11.265214+00:00');
INSERT INTO "revisions" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-e96d7058de6a',1,13,'9f464df9cbd894ab62fd33257e04c062','ec32a90c1202bde9fbdcac8d99c1d61c',NULL,'4d5c9392b6d29f40bdd9596cde4fa820','ea31404c7af1303de72b66b4d9b0c707','strategies_and_hard_rules',NULL,'live',0,'train','["e8a6e1aa-c78f-44c5-a4a1-1f8e9d4ba1f1", "999a087b-f31c-47a7-a110-272c0334eab8", "b3c330bb-13dd-407b-a0d8-dde24fc896d1"]','2027-01-02T12:08:11.253510+00:00','2027-01-02T12:08:11.265214+00:00');
INSERT INTO "revisions" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-f013da925f4e',1,14,'22af74612e407563fc13d9a6f7839166','368d189fe7f81529f25680176bd7d9b6',NULL,'4d5c9392b6d29f40bdd9596cde4fa820','287c1a16be5add34b510e8dabd6c3071','strategies_and_hard_rules',NULL,'live',0,'train','["40034367-f63a-4124-a2e3-b781a83be1c1", "2bfeb58d-2bfe-4198-a014-e27a42040755", "5720be2c-8c97-4fa3-acdc-83355b731241"]','2027-01-02T12:08:11.253688+00:00','2027-01-02T12:08:11.265214+00:00');
INSERT INTO "revisions" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-04f36d6797a2',1,15,'0dc39d9e1eec3dcc74194d70cafaf52d','5e33bea561b31823eeb952d6b0b04a75',NULL,'4d5c9392b6d29f40bdd9596cde4fa820','d83cd80e42320ea052932524f5107000','strategies_and_hard_rules',NULL,'live',0,'train','["0fdba940-42f3-49ed-ab7e-addd2f052584", "36097804-da51-4b88-ae58-22fdb6ada9a2", "a7778b1c-a997-47fe-a1c8-135b0ba8a093"]','2027-01-02T12:08:11.253834+00:00','2027-01-02T12:08:11.265214+00:00');
INSERT INTO "revisions" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-6a8bb95a3f5b',2,16,'81f01b98767d78b8a758782ff8bbdb9f','ed614fa39e36ba3552bef71a615a48b6',NULL,NULL,NULL,'strategies_and_hard_rules','billing','live',1,'user','[]','2027-01-02T12:08:11.272910+00:00','2027-01-02T12:08:11.274523+00:00');
INSERT INTO "revisions" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-6a8bb95a3f5b',3,16,'d0beac2cf77df24afc9ae1bcbd498e05','5230f5803944b48912169d953bec0d1f',NULL,NULL,NULL,'strategies_and_hard_rules','billing','live',1,'user','[]','2027-01-02T12:08:11.272910+00:00','2027-01-02T12:08:11.278089+00:00');
INSERT INTO "revisions" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-6503b91cd7fc',4,17,'a070b70aa4f7881eae8ecc7769791104','29e29785d9da136dcaf8fe86595eb2a0',NULL,NULL,NULL,'运维',NULL,'live',0,'user','[]','2027-01-02T12:08:11.279396+00:00','2027-01-02T12:08:11.280695+00:00');
INSERT INTO "revisions" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-03a797eab75a',5,18,'c732010ce83674d90ccac8955a92c114','b4622cef52e0814ef93c5e9d2a2eb1da',NULL,NULL,NULL,'strategies_and_hard_rules',NULL,'live',0,'user','[]','2027-01-02T12:08:11.281979+00:00','2027-01-02T12:08:11.283353+00:00');
INSERT INTO "revisions" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ctx-03a797eab75a',6,18,'c732010ce83674d90ccac8955a92c114','b4622cef52e0814ef93c5e9d2a2eb1da',NULL,'5d2a4147725533b00312677a1812bf15',NULL,'strategies_and_hard_rules',NULL,'retired',0,'user','[]','2027-01-02T12:08:11.281979+00:00','2027-01-02T12:08:11.286231+00:00');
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
INSERT INTO "spending" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','24eca9d0-8a12-4906-abb6-edbcebb5bfc9','train','pupil','{"calls": 15, "failed_calls": 0, "replayed_calls": 0, "input_tokens": 2026, "cache_read_tokens": 0, "cache_write_tokens": 0, "output_tokens": 141, "calls_without_usage": 0, "cost": 0.0, "calls_by_role": {"generator": 12, "reflector": 3}, "prompt_chars": 5705}','2027-01-02T12:08:11.270834+00:00');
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
INSERT INTO "texts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ed614fa39e36ba3552bef71a615a48b6','Refunds above $50 need approval.');
INSERT INTO "texts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','5230f5803944b48912169d953bec0d1f','Refunds above $80 need approval.');
INSERT INTO "texts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','29e29785d9da136dcaf8fe86595eb2a0','提交之前先运行数据库迁移');
INSERT INTO "texts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','b4622cef52e0814ef93c5e9d2a2eb1da','Always escalate.');
INSERT INTO "texts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','5d2a4147725533b00312677a1812bf15','Too broad.');
INSERT INTO "texts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','b96e76afcfef6636daf6a3f772955271','wants a refund of $90');
INSERT INTO "texts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','b2c2bf275f0dbcfcd3bc789e52eb710f','Escalated.');
INSERT INTO "texts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','5be91ac80dafa919d0b328bb630d64fb','[{"tool": "billing.refund", "ok": true}]');
INSERT INTO "texts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','801c3387ee494812ec79070d4d6173e0','It was right after all.');
INSERT INTO "texts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','56d0183c146093a584c7ff4d1d5ddba2','Reset a password');
INSERT INTO "texts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','ca555cd71cee1f1c0f2af15b2619e45d','Sent the wrong link.');
INSERT INTO "texts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','7ce2f46c8cabfbd26d7bbbbe3f5236db','{"task": "Reset a password"}');
INSERT INTO "texts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','78adf6eabee5f329baca7536f5ca8408','Answer {{name}}. Be brief.');
INSERT INTO "texts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','0d466fbc390487f6d7d773d1c373e191','["Be brief."]');
INSERT INTO "texts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','07887d6e6d6c13332f9fa7320aa3b683','Answer {{name}} warmly. Be brief.');
INSERT INTO "texts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','43843c53ce10144c1b2c0d58532ef235','name: the customer');
INSERT INTO "texts" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1','d5970f5272e1d6947076ef1de051ef7a','{"prompt": "reply", "prompt_version": 1, "variables": {"name": "the customer"}, "message": false}');
CREATE TABLE vectors (
	org_id VARCHAR(64) NOT NULL, 
	project_id VARCHAR(64) NOT NULL, 
	embedder VARCHAR(64) NOT NULL, 
	text_id VARCHAR(64) NOT NULL, 
	vector BLOB NOT NULL, 
	PRIMARY KEY (project_id, embedder, text_id), 
	FOREIGN KEY(project_id) REFERENCES projects (id)
);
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
INSERT INTO "versions" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1',1,0,'train, epoch 1',0,'{}','2027-01-02T12:08:11.265214+00:00');
INSERT INTO "versions" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1',2,1,'add',0,'{}','2027-01-02T12:08:11.274523+00:00');
INSERT INTO "versions" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1',3,2,'update',0,'{}','2027-01-02T12:08:11.278089+00:00');
INSERT INTO "versions" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1',4,3,'add',0,'{}','2027-01-02T12:08:11.280695+00:00');
INSERT INTO "versions" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1',5,4,'add',0,'{}','2027-01-02T12:08:11.283353+00:00');
INSERT INTO "versions" VALUES('org_086376e275276b8643de','prj_32adc3fba71ea7345db1',6,5,'retire',0,'{}','2027-01-02T12:08:11.286231+00:00');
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
COMMIT;
