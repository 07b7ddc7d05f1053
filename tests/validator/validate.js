// Prints each error that the Khronos validator finds in the GLB files named, and exits with 1 if there is any.
const fs = require("fs");
const validator = require("gltf-validator");

async function validate(file) {
  const report = await validator.validateBytes(new Uint8Array(fs.readFileSync(file)), { maxIssues: 0 });
  for (const issue of report.issues.messages.filter((message) => message.severity === 0).slice(0, 10)) {
    console.log(`${file}: ${issue.pointer}: ${issue.code}: ${issue.message}`);
    process.exitCode = 1;
  }
}

Promise.all(process.argv.slice(2).map(validate));
